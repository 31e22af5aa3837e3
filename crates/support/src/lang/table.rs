//! The phrases that several crates share, in English and then in Portuguese.
//!
//! A row does not compile unless it has both, and each uses exactly the row's arguments.

use std::fmt::Display;

use super::Lang;

macro_rules! table {
    ($($name:ident($($argument:ident),*) => $en:literal, $pt:literal;)*) => {
        impl Lang {
            $(pub fn $name(self, $($argument: impl Display),*) -> String {
                match self {
                    Self::En => format!($en, $($argument = $argument),*),
                    Self::Pt => format!($pt, $($argument = $argument),*),
                }
            })*
        }

        #[test]
        fn no_phrase_is_left_in_english() {
            super::assert_translated(&[$([$en, $pt]),*]);
        }
    };
}

macro_rules! nouns {
    ($($name:ident => $en:expr, $pt:expr;)*) => {
        impl Lang {
            $(pub fn $name(self, count: impl Display) -> String {
                let [one, many] = [$en, $pt][self as usize];
                let count = count.to_string();
                format!("{count} {}", if count == "1" { one } else { many })
            })*
        }
    };
}

nouns! {
    bytes => ["byte", "bytes"], ["byte", "bytes"];
    items => ["item", "items"], ["atividade", "atividades"];
    lines => ["line", "lines"], ["linha", "linhas"];
    students => ["student", "students"], ["estudante", "estudantes"];
    tests => ["test", "tests"], ["teste", "testes"];
}

table! {
    // Small words
    and() => "and", "e";
    or() => "or", "ou";
    nor() => "or", "nem";
    part_of(part, whole) => "{part} of {whole}", "{part} de {whole}";
    more(amount) => "… ({amount} more)", "… (mais {amount})";
    starting_at_line(line) => "… (from line {line})", "… (a partir da linha {line})";
    nothing() => "nothing", "nada";

    // Verdicts
    accepted() => "accepted", "aceito";
    wrong_answer() => "wrong-answer", "resposta errada";
    presentation_error() => "presentation-error", "erro de formatação";
    time_limit() => "time-limit", "tempo esgotado";
    memory_limit() => "memory-limit", "memória esgotada";
    output_limit() => "output-limit", "saída grande demais";
    runtime_error() => "runtime-error", "erro de execução";
    compile_error() => "compile-error", "erro de compilação";
    not_judged() => "not-judged", "não corrigido";
    no_score_yet() =>
        "Your work could not be judged, so it has no score yet. Ask your teacher.",
        "Não foi possível corrigir o seu trabalho, que ainda está sem nota. Fale com quem dá a disciplina.";
    not_run() => "not run", "não executado";
    not_run_after_time_outs() =>
        "not run, after too many time-outs",
        "não executado, pois o tempo se esgotou vezes demais";
    not_run_after_limits() =>
        "not run, after too many runs past a limit",
        "não executado, pois um limite foi excedido vezes demais";

    // How a run ended
    the_program(did) => "the program {did}", "o programa {did}";
    exited(code) => "exited with code {code}", "terminou com o código {code}";
    was_ended(signal) => "was ended by {signal}", "foi interrompido por {signal}";
    signal(number) => "signal {number}", "um sinal de número {number}";
    used_time(seconds) =>
        "used more than {seconds} s of CPU time",
        "usou mais de {seconds} s de processador";
    was_waiting(seconds) =>
        "was still running, or waiting, after {seconds} s",
        "ainda estava rodando, ou esperando, depois de {seconds} s";
    used_memory(mib) =>
        "needed more than {mib} MiB of memory",
        "precisou de mais de {mib} MiB de memória";
    wrote_too_much(mib) => "wrote more than {mib} MiB", "escreveu mais de {mib} MiB";
    started_threads(most) =>
        "had more than {most} threads at once", "teve mais de {most} threads ao mesmo tempo";
    made_files(most) => "made more than {most} files", "criou mais de {most} arquivos";
    started_processes(count) =>
        "started more than {count} processes",
        "criou mais de {count} processos";
    segmentation_fault() =>
        "a bad memory access, or a stack overflow",
        "acesso inválido à memória, ou estouro da pilha";
    arithmetic_fault() => "a division by zero, or the like", "divisão por zero, ou algo parecido";
    abort() => "an abort, or a failed check", "chamada de abort, ou uma verificação que falhou";
    illegal_instruction() => "an illegal instruction", "instrução inválida";
    flush_advice() =>
        "flush the output after each line, or both sides wait",
        "use flush depois de cada linha, senão os dois lados ficam esperando";

    // Why there is no program
    not_a_program(why) => "This is not a program: {why}.", "Isto não é um programa: {why}.";
    the_compiler(did) => "The compiler {did}.", "O compilador {did}.";
    no_main() => "No class has a `main` method.", "Nenhuma classe tem um método `main`.";
    several_mains(classes) =>
        "Nothing says which of {classes} to start; name it `Main`.",
        "Não dá para saber qual classe executar, entre {classes}; dê a ela o nome `Main`.";
    no_file() => "there is no file in it", "não há nenhum arquivo";
    too_large(mib) =>
        "its files are larger than the limit of {mib} MiB",
        "os arquivos passam do limite de {mib} MiB";
    no_source(files) =>
        "found {files}, but no source code and no executable",
        "recebemos {files}, mas nenhum código-fonte e nenhum executável";
    wants_function(languages) =>
        "the exercise asks for a function in {languages}",
        "o exercício pede uma função em {languages}";

    // How an output differs
    line(line) => "line {line}", "linha {line}";
    at_character(line, character) =>
        "{line}, from character {character} of the value",
        "{line}, a partir do caractere {character} do valor";
    differs(place, expected, found) =>
        "{place}: expected {expected}, found {found}",
        "{place}: esperávamos {expected}, mas veio {found}";
    only_spacing(difference) =>
        "{difference}; only the white space differs",
        "{difference}; a diferença está só nos espaços ou nas quebras de linha";
    end_of_output() => "the end of the output", "o fim da saída";
    checker_rejects() => "the checker rejects it", "o corretor recusou a saída";
    interactor_rejects() => "the interactor rejects it", "o juiz recusou o diálogo";
    without_final_newline(failure) =>
        "{failure}, when the input has no final newline",
        "{failure}, quando a entrada não termina com uma quebra de linha";
    likely_cause(failure, cause) =>
        "{failure}; the likely cause is {cause}",
        "{failure}; a causa provável é {cause}";

    // What a sanitizer or a compiler saw
    in_place(defect, place) => "{defect}, at {place}", "{defect}, em {place}";
    overflow() => "an overflow", "um resultado que não cabe no tipo da variável";
    bad_index() => "an index out of bounds", "um índice fora dos limites do vetor";
    bad_access() => "a bad memory access", "um acesso inválido à memória";
    stack_overflow() =>
        "a stack overflow, as from endless recursion",
        "um estouro da pilha, como numa recursão sem fim";
    division_by_zero() => "a division by zero", "uma divisão por zero";
    no_value() => "a variable with no value", "uma variável usada antes de receber um valor";
    no_return() =>
        "a function that returns no value",
        "uma função que termina sem devolver um valor";
    bad_format() =>
        "a format that does not fit its argument",
        "um formato de printf ou scanf que não combina com o argumento";
    undefined_behaviour() => "undefined behaviour", "um comportamento indefinido";

    // A program's report
    tests_passed(verdict, passed, tests) =>
        "{verdict}, {passed} of {tests} passed",
        "{verdict}, passou em {passed} de {tests}";
    points(points, maximum) => "{points} of {maximum} points", "nota {points} de {maximum}";
    judged_file(file) => "judged {file}", "corrigimos {file}";
    and_not(judged, others) => "{judged}, and not {others}", "{judged}, e não {others}";
    reason() => "the reason", "motivo";
    compiler_says() => "the compiler says", "o compilador diz";
    smallest_input() =>
        "The smallest failing input found",
        "A menor entrada que encontramos em que o programa falha";
    in_time_allowed(heading) => "{heading} in the time allowed", "{heading}, no tempo disponível";
    starting_from(heading, test) =>
        "{heading}, starting from {test}",
        "{heading} (origem: {test})";
    input() => "input", "entrada";
    expected() => "expected", "saída esperada";
    actual() => "actual", "saída obtida";
    standard_error() => "standard error", "saída de erro";
    dialogue() =>
        "dialogue (`<` is the interactor, `>` the program)",
        "diálogo (`<` é o juiz, `>` é o programa)";
    erratic() =>
        "The program is erratic: it did something else when given this input again. Look for\na variable with no initial value or an index out of bounds.",
        "O programa é instável: com esta mesma entrada, fez outra coisa na segunda vez. Procure\numa variável sem valor inicial ou um índice fora dos limites.";
    how_to_repeat() => "To repeat it", "Para repetir";
    how_to_see_test() =>
        "To see the test that it failed first",
        "Para ver o primeiro teste que falhou";
    generated_test(number) => "generated test {number}", "teste gerado {number}";
    hunted_test(number) => "hunted test {number}", "teste extra {number}";
    every_group() =>
        "Each group of tests, which earns points only if all of them pass",
        "Grupos de testes (um grupo só vale pontos se o programa passa em todos os seus testes)";
    every_result() => "The tests", "Resultado dos testes";
    group_passed() => "passed", "passou";
    group_failed() => "failed", "falhou";
    sample(number) => "Sample {number}", "Exemplo {number}";
    hidden_test(number) => "Hidden test {number}", "Teste oculto {number}";
    hidden_group(number) => "hidden group {number}", "grupo oculto {number}";
    hidden_tests() => "Hidden tests", "Testes ocultos";
    java_class_is(name) =>
        "In Java, the main class must be called {name}.",
        "Em Java, a classe principal deve se chamar {name}.";
    hidden_test_failed() =>
        "The output is wrong on a hidden test.",
        "A saída está errada em um teste oculto.";

    // The page of a class
    page_language() => "en", "pt-BR";
    scores_heading() => "Scores", "Notas";
    bugs_heading() => "Bugs, the commonest first", "Erros, do mais comum ao mais raro";
    students_heading() => "Students", "Estudantes";
    suite_heading() => "Strength of the tests", "Força dos testes";
    mean_score(mean, maximum) =>
        "The mean is {mean} of {maximum}.",
        "A média é {mean} de {maximum}.";
    tests_failed(tests) => "{tests} failed", "falha em {tests}";
    search() => "Search by name, id or verdict", "Buscar por nome, matrícula ou resultado";
    shown() => "Shown", "Na lista";
    name_column() => "Name", "Nome";
    score_column() => "Score", "Nota";
    passed_column() => "Passed", "Acertos";
    verdict_column() => "Verdict", "Resultado";
    feedback_heading() => "Feedback", "Comentários";
    tests_label() => "Tests", "Testes";
    answers_label() => "Different answers", "Respostas diferentes";
    commonest_label() => "Tests with the commonest answer", "Testes com a resposta mais comum";
    mutants_label() =>
        "Changes to the solution that a test catches",
        "Alterações na solução que algum teste detecta";
    unreached_label() =>
        "Lines of the solution that no test reaches",
        "Linhas da solução que nenhum teste alcança";

    // A final grade
    weight(weight) => "weight {weight}", "peso {weight}";
    taken_from_resit() => "from the resit", "nota da recuperação";
    blank_as_zero() => "blank, counts as 0", "em branco, conta como 0";
    blank_left_out() => "blank, left out", "em branco, não conta";
    excused() => "excused, left out", "com dispensa, não conta";
    bonus() => "bonus", "bônus";
    dropped() => "dropped", "descartada";
    empty_group() =>
        "nothing counts here, so the group is left out",
        "nenhuma nota conta aqui, então o grupo fica de fora";
    denominator(items) => "the denominator is {items}", "o denominador corresponde a {items}";
    capped() => "capped", "limitada ao máximo";
    mean(working) => "Mean: {working}", "Média: {working}";
    rounded(step, mean) =>
        "Rounded to the nearest {step}: {mean}",
        "Arredondada para o múltiplo de {step} mais próximo: {mean}";
    resit(score) => "Resit: {score}", "Recuperação: {score}";
    resit_unused() => "It does not count.", "Ela não entra no cálculo.";
    resit_no_higher() =>
        "It is no higher than what it would replace.",
        "Ela não é maior do que a nota que substituiria.";
    final_grade(grade) => "Final grade: {grade}", "Nota final: {grade}";
    no_final_grade() =>
        "There is no final grade, since no work counts.",
        "Não há nota final, pois nenhuma atividade conta.";
    letter(letter) => "Letter: {letter}", "Conceito: {letter}";
    absences(absences, allowed) =>
        "Absences: {absences}, of {allowed} allowed",
        "Faltas: {absences}, com limite de {allowed}";
    minimum_in(minimum, group) => "{minimum} in {group}", "{minimum} em {group}";
    passing_takes(minimums) =>
        "Passing takes at least {minimums}.",
        "A aprovação exige pelo menos {minimums}.";
    pass_mark(mark) => "The pass mark is {mark}.", "A média para aprovação é {mark}.";
    pass_marks(mark, after) =>
        "The pass mark is {mark}, or {after} after a resit.",
        "A média para aprovação é {mark}, ou {after} depois da recuperação.";
    passed() => "Passed.", "Você passou.";
    needs(score) =>
        "Not passed yet: a score of {score} on the resit would pass.",
        "Você ainda não passou: precisa de {score} na recuperação.";
    too_many_absences() =>
        "Failed, for too many absences.",
        "Você não passou, por excesso de faltas.";
    no_resit_below(mean) =>
        "Failed. There is no resit below {mean}.",
        "Você não passou. Não há recuperação com média abaixo de {mean}.";
    hopeless() =>
        "Failed. No score on the resit would be enough.",
        "Você não passou. Nenhuma nota na recuperação seria suficiente.";
    failed() => "Failed.", "Você não passou.";
}
