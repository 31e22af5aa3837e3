import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

public class Solution {
    public static void main(String[] args) throws IOException {
        char[] s = new BufferedReader(new InputStreamReader(System.in)).readLine().toCharArray();
        int n = s.length;
        int[] border = new int[n + 1], stamp = new int[n + 1], reach = new int[n + 1];
        for (int i = 1, b = 0; i < n; i++) {
            while (b > 0 && s[i] != s[b]) b = border[b];
            if (s[i] == s[b]) b++;
            border[i + 1] = b;
        }
        for (int i = 1; i <= n; i++) {
            int candidate = stamp[border[i]];
            stamp[i] = candidate > 0 && reach[candidate] >= i - candidate ? candidate : i;
            reach[stamp[i]] = i;
        }
        System.out.println(stamp[n]);
    }
}
