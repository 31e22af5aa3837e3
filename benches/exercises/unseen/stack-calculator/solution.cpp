#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

vector<long long> values;

bool run(const string &op) {
    if (op == "PUSH") {
        long long x;
        cin >> x;
        if (values.size() == 16) return false;
        values.push_back(x);
        return true;
    }
    if (values.empty()) return false;
    long long b = values.back();
    if (op == "POP") {
        values.pop_back();
    } else if (op == "DUP") {
        if (values.size() == 16) return false;
        values.push_back(b);
    } else {
        if (values.size() < 2 || (op == "DIV" && b == 0)) return false;
        long long a = values[values.size() - 2];
        long long r = op == "ADD" ? a + b : op == "SUB" ? a - b : op == "MUL" ? a * b : a / b;
        if (llabs(r) > 1000000) return false;
        values.pop_back();
        values.back() = r;
    }
    return true;
}

int main() {
    int n;
    cin >> n;
    for (int i = 1; i <= n; i++) {
        string op;
        cin >> op;
        if (!run(op)) cout << "error " << i << "\n";
    }
    if (values.empty()) cout << "empty";
    for (size_t i = 0; i < values.size(); i++) cout << (i ? " " : "") << values[i];
    cout << "\n";
}
