//! `judge` on a function in each language, against starting that language once for each call.

use std::fs;

use crate::classes::FIND_PYTHON;
use crate::measure::{Bench, Entry, race_for};

const ROUNDS: usize = 3;
const CALLS: usize = 200;

struct Language {
    name: &'static str,
    file: &'static str,
    /// It has the function, and is also a program that does nothing.
    source: &'static str,
    /// Shell commands, for the file's folder.
    build: &'static str,
    start: &'static str,
}

const LANGUAGES: [Language; 5] = [
    Language {
        name: "Python",
        file: "a.py",
        source: "def evens(xs): return [x for x in xs if x % 2 == 0]",
        build: "true",
        start: "$python -I -S a.py",
    },
    Language {
        name: "JavaScript",
        file: "a.js",
        source: "function evens(xs) { return xs.filter(x => x % 2 == 0); }",
        build: "true",
        start: "node a.js",
    },
    Language {
        name: "Java",
        file: "A.java",
        source: "class A { public static void main(String[] words) {}
            static int[] evens(int[] xs) { return java.util.Arrays.stream(xs).filter(x -> x % 2 == 0).toArray(); } }",
        build: "javac A.java",
        start: "java A",
    },
    Language {
        name: "C",
        file: "a.c",
        source: "int main(void) {} int evens(int *xs, int n, int *out) {
            int k = 0; for (int i = 0; i < n; i++) if (xs[i] % 2 == 0) out[k++] = xs[i]; return k; }",
        build: "gcc -O2 a.c",
        start: "./a.out",
    },
    Language {
        name: "C++",
        file: "a.cpp",
        source: "#include <vector>\nint main() {} std::vector<int> evens(std::vector<int> xs) {
            std::erase_if(xs, [](int x) { return x % 2; }); return xs; }",
        build: "g++ -O2 -std=gnu++20 a.cpp",
        start: "./a.out",
    },
];

/// Writes a spec whose golden cases are so many `calls`, and returns its folder.
fn write_spec(bench: &Bench, calls: usize) -> String {
    let spec = bench.path(&format!("evens-{calls}"));
    fs::create_dir_all(spec.join("data")).unwrap();
    let manifest = "solution = 'a.py'\nfunction.signature = 'evens(xs: list[int]) -> list[int]'";
    fs::write(spec.join("spec.toml"), manifest).unwrap();
    fs::write(spec.join("a.py"), LANGUAGES[0].source).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    for case in 0..calls {
        let mut list = Vec::from_iter((0..10).map(|_| random.i32(-1000..=1000)));
        let path = spec.join(format!("data/{case}.in"));
        fs::write(&path, format!("evens({list:?})\n")).unwrap();
        list.retain(|number| number % 2 == 0);
        fs::write(path.with_extension("ans"), format!("{list:?}\n")).unwrap();
    }
    spec.to_str().unwrap().to_owned()
}

pub fn calls(bench: &Bench) {
    let specs = [1, 1 + CALLS].map(|calls| write_spec(bench, calls));
    println!("\nOne program on {CALLS} calls, CPU time");
    for language in LANGUAGES {
        let file = bench.path(language.file);
        fs::write(&file, language.source).unwrap();
        let script = format!(
            "{FIND_PYTHON}; cd {}; {}; for call in $(seq {CALLS}); do {}; done",
            bench.path("").display(),
            language.build,
            language.start
        );
        let plain = Entry::new("plain", "sh", &["-c", &script]);
        let judge = |spec: &String| bench.judge(&[spec, file.to_str().unwrap(), "--tests", "0"]);
        let costs = race_for(ROUNDS, &mut [plain, judge(&specs[0]), judge(&specs[1])]);
        let [plain, one, all] = [0, 1, 2].map(|entry| costs[entry].cpu);
        println!(
            "  {:<10} plain {plain:>5.2} s, judge {all:.2} s ({:.1}x as fast), of which the calls take {:.2} s",
            language.name,
            plain / all,
            all - one
        );
    }
}
