//! The words of the page, in English and in Portuguese.

use serde_json::{Value, json};
use support::lang::Lang;

support::phrases! {
    pub(super) trait PagePhrases;
    run_is_unfinished() =>
        "Judging was interrupted, so these results are not final.",
        "A correção foi interrompida, então estes resultados não são definitivos.";
    questions_link() => "Questions", "Perguntas";
    bugs_link() => "Bugs", "Erros";
    doubts_link() => "Doubts", "Dúvidas";
    wordings_link() => "Wordings", "Frases";

    // Questions
    questions_heading() => "Questions for you", "Perguntas para você";
    questions_lead() =>
        "These students have no score yet. One answer serves all who share a question.",
        "Estes estudantes ainda estão sem nota. Uma só resposta vale para todos os que estão na mesma pergunta.";
    no_open_question() => "No question is open.", "Não há perguntas em aberto.";
    answered_heading() => "Questions that you have answered", "Perguntas que você já respondeu";
    judge_this_file(file) => "Judge {file}", "Corrigir {file}";
    none_is_for_this() => "None of them: give 0", "Nenhum deles: dar 0";
    wording_is_right(points) => "It is right: give {points}", "Está certo: dar {points}";
    rules_are_kept(points) => "It keeps them: give {points}", "Segue as regras: dar {points}";
    rules_are_broken() => "It breaks them: give 0", "Não segue: dar 0";
    wording_is_wrong() => "It is wrong: give 0", "Está errado: dar 0";
    trouble_advice() =>
        "Deal with the cause and judge again, or open a student's row and give a score.",
        "Resolva a causa e corrija de novo, ou abra a linha de cada estudante e dê uma nota.";
    was_interrupted() =>
        "judging was interrupted before this work was reached",
        "a correção foi interrompida antes de chegar a este trabalho";
    see_the_terminal(trouble) =>
        "{trouble}; the terminal has the details", "{trouble}; os detalhes estão no terminal";
    trouble_with_tools() =>
        "this machine has no working compiler or interpreter for the program's language",
        "este computador não tem um compilador ou interpretador que sirva para a linguagem do programa";
    trouble_with_exercise() =>
        "the exercise's solution, checker or limits do not allow a fair verdict",
        "a solução, o corretor ou os limites do exercício não permitem um resultado justo";
    trouble_with_files() =>
        "a file could not be read, unpacked or written",
        "não foi possível ler, descompactar ou gravar um arquivo";
    trouble_with_work() =>
        "the work cannot be opened or run safely, as happens with a link",
        "não dá para abrir ou executar o trabalho com segurança, como acontece com um atalho";
    doubts_heading() => "Doubts about the exercise", "Dúvidas sobre o exercício";
    their_answer() => "their answer", "resposta dos estudantes";
    solution_prints() => "The solution prints", "A solução imprime";
    they_print() => "Their programs print", "Os programas imprimem";

    // Bugs and wordings
    no_bug_found() => "No bug was found.", "Nenhum erro foi encontrado.";
    from_to(fewest, most) => "{fewest} to {most}", "{fewest} a {most}";
    their_scores(scores) => "score: {scores}", "nota: {scores}";
    show_in_table() => "Show them in the table", "Ver na tabela";
    other_people() => "The others", "Os demais";
    wordings_heading() => "Wordings that were accepted", "Frases que foram aceitas";
    wordings_lead() =>
        "Each of these counted as the solution's answer. If one says something else, open its students and give them a score.",
        "Cada uma destas frases contou como a resposta da solução. Se alguma diz outra coisa, abra os seus estudantes e dê a nota.";
    wordings_key() =>
        "`[2]` stands for the answer's second value, `[…]` for its values where their number varies, and `…` for any other value.",
        "`[2]` representa o segundo valor da resposta, `[…]` os seus valores quando a quantidade varia, e `…` qualquer outro valor.";

    // Students
    search_label() => "Search by name, id, verdict or bug", "Buscar por nome, matrícula, resultado ou erro";
    filtered_by() => "This list is filtered by", "Esta lista está filtrada por";
    out_of() => "of", "de";
    set_by_you() => "set by you", "dada por você";
    student_reads() => "What the student reads", "O que o estudante lê";
    file_was_judged() => "the file that was judged", "o arquivo que foi corrigido";
    line_is_marked() => "marked line:", "linha marcada:";
    judged_is_not_text(file) =>
        "The file that was judged, {file}, is not source code.",
        "O arquivo que foi corrigido, {file}, não é código-fonte.";
    no_code_to_show() =>
        "There is no source code to show. The work is at",
        "Não há código-fonte para mostrar. O trabalho está em";
    files_not_shown(count) =>
        "Other files, which are not shown: {count}", "Outros arquivos, que não aparecem aqui: {count}";

    // Decisions
    decisions_heading() => "Decisions", "Decisões";
    decisions_file() => "decisions.csv", "decisoes.csv";
    decisions_lead() =>
        "What you type on this page changes no grade until you save the sheet and judge again with",
        "O que você digita nesta página só muda as notas depois que você salva a planilha e corrige de novo com";
    decisions_by_hand() =>
        "The forms need JavaScript. Without it, write the sheet yourself, with a student's name or a bug's id in the first of these columns:",
        "Os formulários precisam de JavaScript. Sem ele, escreva você a planilha, com o nome do estudante ou o código do erro na primeira destas colunas:";
    in_force_heading() => "In force", "Em vigor";
    none_in_force() => "No decision is in force.", "Não há decisões em vigor.";
    typed_heading() => "Typed here, and not applied yet", "Digitadas aqui, e ainda não aplicadas";
    pending_count() => "Decisions not applied yet:", "Decisões ainda não aplicadas:";
    decide_for_bug() => "Set a score or a comment for this bug", "Dar nota ou comentário para este erro";
    change_decision() => "Change the decision on", "Mudar a decisão sobre";
    who_column() => "Who", "Quem";
    file_column() => "File to judge", "Arquivo a corrigir";
    comment_column() => "Comment for the student", "Comentário para o estudante";
    score_up_to(maximum) => "Score, 0 to {maximum}", "Nota, de 0 a {maximum}";
    score_must_be(maximum) =>
        "The score must be a number from 0 to {maximum}.", "A nota deve ser um número de 0 a {maximum}.";
    is_not_applied() => "Not applied yet.", "Ainda não aplicada.";
    is_in_force() => "In force.", "Em vigor.";
    is_left_out() =>
        "This is no longer on the page, so it is left out of the sheet.",
        "Isto não está mais na página, então fica fora da planilha.";
    discard() => "Discard", "Descartar";
    save_sheet(file) => "Save {file}", "Salvar {file}";
    copy_sheet() => "Copy", "Copiar";
    was_saved() =>
        "It is among your downloads. Now judge again with it.",
        "Está entre os arquivos baixados. Agora corrija de novo com ela.";
    was_copied() => "The sheet was copied.", "A planilha foi copiada.";
    copy_by_hand() => "Copy the sheet from this box.", "Copie a planilha desta caixa.";
    cannot_keep() =>
        "This browser keeps nothing for the page, so save the sheet before you leave.",
        "Este navegador não guarda nada para a página, então salve a planilha antes de sair.";
}

/// The phrases that take no argument, by their names, for the templates.
pub(super) fn fixed(lang: Lang) -> Value {
    macro_rules! named {
        ($($name:ident)*) => { Value::from_iter([$((stringify!($name), json!(lang.$name()))),*]) };
    }
    named! {
        page_language run_is_unfinished nothing not_judged
        questions_link questions_heading questions_lead no_open_question answered_heading trouble_advice
        doubts_link doubts_heading scores_heading suite_heading
        bugs_link bugs_heading no_bug_found show_in_table other_people
        wordings_link wordings_heading wordings_lead wordings_key solution_prints they_print
        students_heading search_label filtered_by out_of name_column score_column passed_column
        verdict_column set_by_you student_reads file_was_judged line_is_marked no_code_to_show
        decisions_heading decisions_lead decisions_by_hand in_force_heading none_in_force typed_heading
        pending_count decide_for_bug change_decision who_column file_column comment_column
        is_not_applied is_in_force is_left_out discard copy_sheet was_saved was_copied copy_by_hand
        cannot_keep
    }
}
