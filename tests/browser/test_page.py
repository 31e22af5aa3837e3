"""The page of `judge --report`, in a real browser.

After `cargo build`, run: python3 -m unittest discover --start-directory tests/browser
"""

import csv
import io
import re
import subprocess
import tempfile
import unittest
from base64 import b64decode
from pathlib import Path

from browser import Browser, installed
from course import CLASS, CRASHES, MARKUP, RIGHT, TALKS, WRONG_AT_ZERO, Course
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.remote.webelement import WebElement

NAMES = [name for name, _ in CLASS]
NAMES[1:3] = ["Ana Araújo (102)", "Ana Araújo (103)"]
AT_ZERO = ["D'Ávila Melo", "D’Avila Rocha", "Gil Matos", "Hugo Vaz"]


def number_of(name: str) -> str:
    return str(101 + NAMES.index(name))


def rows_of(text: str, separator: str) -> list[list[str]]:
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))


class Page(unittest.TestCase):
    browser: Browser
    course: Course
    results: dict[str, dict[str, object]]

    @classmethod
    def setUpClass(cls) -> None:
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.browser = Browser(folder)
        cls.addClassCleanup(cls.browser.driver.quit)
        cls.course = Course(folder / "course")
        cls.course.hand_in(CLASS)
        cls.results = cls.course.judge("en.html")
        cls.course.judge("pt.html", "--lang", "pt")

    def setUp(self) -> None:
        self.open("en.html")
        self.browser.run("localStorage.clear()")
        self.open("en.html")

    def tearDown(self) -> None:
        self.assertEqual(self.browser.errors(), [])

    def open(self, page: str) -> None:
        self.browser.open(self.course.folder / page)

    def names(self) -> list[str]:
        return self.browser.texts("#class tbody th summary")

    def search(self, query: str) -> list[str]:
        self.browser.one("#search").send_keys(Keys.CONTROL, "a", Keys.NULL, Keys.BACKSPACE, query)
        return self.names()

    def query(self) -> object:
        return self.browser.one("#search").get_property("value")

    def open_row(self, name: str) -> WebElement:
        row = self.browser.holding("#class tbody", name)
        self.browser.click(self.browser.one("summary", row))
        return row

    def link(self, text: str, within: WebElement) -> WebElement:
        (link,) = [link for link in self.browser.all("a", within) if link.text == text]
        return link

    def bug_at_zero(self) -> WebElement:
        return self.browser.one("#bugs + article")

    def field(self, name: str, within: WebElement) -> WebElement:
        return self.browser.wait_for(f"[name={name}]", within)

    def fill(self, within: WebElement, **fields: str) -> None:
        for name, text in fields.items():
            self.field(name, within).send_keys(Keys.CONTROL, "a", Keys.NULL, Keys.BACKSPACE, text)

    def save(self) -> Path:
        saved = self.browser.download(self.browser.one("#pending .save"))
        return saved.replace(self.course.folder / saved.name)

    def printed(self) -> str:
        pdf = b64decode(str(self.browser.send("Page.printToPDF")["data"]))
        text = subprocess.run([installed("pdftotext"), "-layout", "-", "-"], input=pdf, capture_output=True, check=True)
        return text.stdout.decode()

    # Reading

    def test_people_go_by_name_and_only_namesakes_have_an_id(self) -> None:
        self.assertEqual(self.names(), NAMES)
        self.assertEqual(set(self.browser.texts(".people a:not(.filter)")) - set(NAMES), set())

    def test_the_questions_come_first(self) -> None:
        self.assertEqual(self.browser.texts("h2")[0], "Questions for you")
        asked = self.browser.texts("article:has(.decision):not(:has(details)) .people a:not(.filter)")
        self.assertCountEqual(asked, ["Bruno Sá", "Carla Luz", "Érica Dias", "Fábio Paz"])

    def test_the_judged_file_comes_first_with_its_line_marked(self) -> None:
        for name, file, source, marked in [
            ("Ágata Nunes", "par.py", TALKS, []),
            ("João Zip", "tudo.zip/projeto/programa.py", TALKS, []),
            ("Ana Araújo (103)", "a.py", CRASHES, [3]),
            ("Íris Leão", "zeta.py", "import apoio14\n" + CRASHES, [4]),
            ("Daniel Reis", "a.c", CLASS[NAMES.index("Daniel Reis")][1]["a.c"], [4]),
        ]:
            with self.subTest(name):
                first = self.browser.one(".file", self.open_row(name))
                self.assertIn(f"{file} · the file that was judged", self.browser.one("summary", first).text)
                lines = [line.strip() for line in source.splitlines()]
                self.assertEqual(self.browser.texts("ol[start='1'] > li", first), lines)
                self.assertEqual(self.browser.texts("mark", first), [lines[number - 1] for number in marked])
        numbers = "return getComputedStyle(document.querySelector('.lines li'), '::marker').content"
        self.assertIn("counter(list-item)", str(self.browser.run(numbers)))

    def test_a_bug_links_to_its_students_and_back(self) -> None:
        bug = self.bug_at_zero()
        self.assertEqual(self.browser.texts(".people a:not(.filter)", bug), AT_ZERO)
        self.search("zeca")
        self.browser.click(self.link("Gil Matos", bug))
        self.assertEqual((self.query(), self.browser.driver.switch_to.active_element.text), ("", "Gil Matos"))
        row = self.browser.holding("#class tbody", "Gil Matos")
        self.assertIn("while v > 0:", self.browser.texts("li", row))

        self.browser.click(self.browser.one("summary", bug))
        self.assertEqual(self.browser.texts(".people", bug), [])
        self.browser.click(self.link("wrong-answer", row))
        self.assertEqual(self.browser.driver.switch_to.active_element, self.browser.one("summary", bug))
        self.browser.click(self.link("Show them in the table", bug))
        self.assertEqual(self.names(), AT_ZERO)

    def test_compile_errors_are_grouped_by_cause(self) -> None:
        bug = self.browser.holding("article", "semicolon")
        self.assertEqual(self.browser.texts(".people a:not(.filter)", bug), ["Daniel Reis", "Davis Lima"])
        other = self.browser.holding("article", "contador")
        self.assertEqual(self.browser.texts(".people a", other), ["Lia Cruz"])

    def test_wordings_and_doubts_are_shown(self) -> None:
        cells = [re.sub(r"\s+", " ", cell) for cell in self.browser.texts("[aria-labelledby=wordings] td")]
        self.assertEqual(cells[:3], ["par", "O número é par", "2 Ágata Nunes, João Zip"])
        doubt = self.browser.one("#doubts + article")
        self.assertEqual(self.browser.texts("pre", doubt), ["0", "par", "ímpar"])
        self.assertIn("range", self.browser.texts("p code", doubt))

    def test_students_text_stays_text(self) -> None:
        row = self.open_row("<img src=x")
        self.assertIn(f"# {MARKUP}", self.browser.texts("li", row))
        self.fill(row, comment=MARKUP)
        self.assertIn(MARKUP, self.browser.texts("#typed td"))
        self.assertEqual((self.browser.all("img"), len(self.browser.all("script"))), ([], 1))
        self.assertEqual(self.browser.driver.title, "Par ou ímpar")
        self.assertEqual(self.browser.run("return performance.getEntriesByType('resource').length"), 0)

    def test_a_portuguese_page_has_no_english_of_ours(self) -> None:
        # Text that nobody translated is on both pages. So is what students and their tools wrote.
        def words(text: str) -> set[str]:
            return set(re.findall(r"[^\W\d]{2,}", re.sub(r"bug-[a-z]{7}|<code>.*?</code>", "", text).lower()))

        def words_of(page: str) -> set[str]:
            self.open(page)
            text = """
                const status = Object.values(document.getElementById("status").dataset);
                const roots = [document.body, ...[...document.querySelectorAll("template")].map((own) => own.content)];
                for (const root of roots) root.querySelectorAll("script, .lines, code").forEach((own) => own.remove());
                const nodes = roots.flatMap((root) => [...root.querySelectorAll("*")].flatMap((own) => [...own.childNodes]));
                return [...status, ...nodes.map((node) => node.data ?? "")].join(" ");
            """
            return words(str(self.browser.run(text)))

        theirs = "Par ou ímpar " + " ".join(f"{name} {files} {' '.join(files.values())}" for name, files in CLASS)
        theirs += " ".join(str(own["message"]) for own in self.results.values() if own["verdict"] == "compile-error")
        theirs += " Traceback (most recent call last): File line module ZeroDivisionError: integer division or modulo by zero"
        in_both_languages = {"gabarito", "javascript", "terminal", "csv", "bytes", "projeto", "programa", "leia", "no", "as", "do"}
        self.assertEqual((words_of("en.html") & words_of("pt.html")) - words(theirs) - in_both_languages, set())
        self.assertIn("… (", self.browser.one("body").text)
        self.assertEqual(self.browser.one("html").get_attribute("lang"), "pt-BR")

    # Searching and sorting

    def test_names_are_found_without_accents_or_apostrophes(self) -> None:
        for query in ["davila", "D'Ávila", "d’avila", "DʼAVILA", "d´ávila", "d`avila", "avila"]:
            self.assertEqual(self.search(query), AT_ZERO[:2], query)
        self.assertEqual(self.search("leao iris"), ["Íris Leão"])
        self.assertEqual(self.search("103"), ["Ana Araújo (103)"])
        self.assertEqual(self.search("runtime"), ["Ana Araújo (103)", "Íris Leão"])
        self.assertEqual(self.search("submission"), [])
        self.assertEqual(self.search(""), NAMES)

    def test_the_table_sorts_from_the_keyboard(self) -> None:
        self.browser.one("#search").send_keys(Keys.TAB)
        self.browser.driver.switch_to.active_element.send_keys(Keys.ENTER)
        self.assertEqual(self.names(), NAMES[::-1])
        self.browser.driver.switch_to.active_element.send_keys(Keys.TAB)
        self.browser.driver.switch_to.active_element.send_keys(Keys.SPACE, Keys.SPACE)
        scores = [float(text or -1) for text in self.browser.texts("#class tbody tr:first-child td:nth-child(2)")]
        self.assertEqual((scores[0], scores), (10, sorted(scores, reverse=True)))
        self.browser.one("#class tbody summary").send_keys(Keys.ENTER)
        self.assertEqual(len(self.browser.texts("#class .work")), 1)

    def test_the_search_box_agrees_with_the_table_after_back(self) -> None:
        self.search("davila")
        self.browser.driver.get((self.course.folder / "pt.html").as_uri())
        self.browser.driver.back()
        self.assertEqual((self.query(), self.names()), ("davila", AT_ZERO[:2]))
        self.browser.driver.refresh()
        self.assertEqual((self.query(), self.names()), ("davila", AT_ZERO[:2]))
        self.browser.click(self.link("Hugo Vaz", self.bug_at_zero()))
        self.assertEqual((self.query(), self.names()), ("", NAMES))
        self.browser.driver.back()
        self.assertEqual((self.query(), self.names()), ("davila", AT_ZERO[:2]))

    def test_a_printout_says_if_it_is_filtered(self) -> None:
        self.assertNotIn("filtered", self.printed())
        self.search("davila")
        table = self.printed().partition(f"filtered by “davila”: 2 of {len(NAMES)} students")[2]
        self.assertIn("Rocha", table)
        self.assertNotIn("Hugo", table)

    # Other browsers, and other sizes

    def test_nothing_is_wider_than_a_phone(self) -> None:
        self.browser.send("Emulation.setDeviceMetricsOverride", width=320, height=640, deviceScaleFactor=1, mobile=False)
        self.addCleanup(self.browser.send, "Emulation.clearDeviceMetricsOverride")
        self.open("pt.html")
        self.fill(self.open_row("Íris Leão"), comment="x" * 80)
        self.browser.run("for (const own of document.querySelectorAll('details')) own.open = true")
        self.assertEqual(self.browser.run("return document.body.parentNode.scrollWidth - document.body.parentNode.clientWidth"), 0)

    def test_it_can_be_read_with_no_script(self) -> None:
        self.browser.send("Emulation.setScriptExecutionDisabled", value=True)
        self.addCleanup(self.browser.send, "Emulation.setScriptExecutionDisabled", value=False)
        self.open("en.html")
        self.assertEqual((self.names(), self.browser.texts("input, button, .work")), (NAMES, []))
        self.assertIn("who,score,file,comment,exercise", self.browser.one("body").text)
        self.assertEqual(len(self.browser.texts("mark", self.open_row("Íris Leão"))), 1)
        self.browser.click(self.link("Gil Matos", self.bug_at_zero()))
        self.assertIn("while v > 0:", self.browser.texts("li"))

    def test_a_large_class_lays_out_only_what_is_opened(self) -> None:
        course = Course(self.course.folder / "large")
        course.hand_in([(f"Aluno {number}", {"a.py": [RIGHT, WRONG_AT_ZERO[0]][number % 2]}) for number in range(1000)])
        course.judge("class.html")
        self.open("large/class.html")
        self.assertEqual(self.names()[8:12], ["Aluno 8", "Aluno 9", "Aluno 10", "Aluno 11"])
        self.assertEqual((len(self.browser.all("input, textarea")), self.browser.texts(".lines")), (2, []))
        self.assertEqual(len(self.search("wrong")), 500)

    # Decisions

    def test_decisions_written_on_the_page_change_the_grades(self) -> None:
        comment = '=1+1; "quase", né?\nFaltou o zero.'
        for lang, separator in [("en", ","), ("pt", ";")]:
            with self.subTest(lang):
                page = f"decided-{lang}.html"
                self.course.write(page, (self.course.folder / f"{lang}.html").read_text(encoding="utf-8"))
                self.open(page)
                self.browser.click(self.browser.one(".action", self.browser.holding("article", "sobra um")))
                self.browser.click(self.browser.one("button[value='um.py']"))
                self.fill(self.browser.holding("article", "trabalho.pdf"), score="4,25")
                self.browser.click(self.browser.one(".decide summary", self.bug_at_zero()))
                self.fill(self.bug_at_zero(), score="9.5", comment=comment)
                self.fill(self.open_row("Hugo Vaz"), score="3")
                self.fill(self.open_row("=Zé"), score="1", comment="@todos")
                self.fill(self.open_row("Zeca Atalho"), score="6")

                self.browser.driver.refresh()
                self.assertEqual(self.field("comment", self.bug_at_zero()).get_property("value"), comment)
                sheet = self.save()
                cells = sum(rows_of(sheet.read_text(encoding="utf-8-sig"), separator), [])
                self.assertEqual([cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))], [])

                results = self.course.judge(page, "--lang", lang, "--decisions", sheet.name)
                scores = {name: results[number_of(name)]["score"] for name in NAMES}
                before = {name: self.results[number_of(name)]["score"] for name in NAMES}
                decided = {"Bruno Sá": 10, "Carla Luz": 10, "Fábio Paz": 4.25, "Hugo Vaz": 3, '=Zé; "1+1"': 1, "Zeca Atalho": 6}
                # The file that was chosen for Érica has the bug too.
                self.assertEqual(scores, before | dict.fromkeys([*AT_ZERO, "Érica Dias"], 9.5) | decided)
                self.assertEqual(results[number_of("Gil Matos")]["comment"], comment)

                self.open(page)
                self.assertEqual(self.browser.texts("#pending, #typed, article.asks .decision"), [])
                self.assertEqual(len(self.browser.texts("#in-force tbody tr")), 7)

    def test_the_rows_in_force_are_kept_and_can_be_changed(self) -> None:
        rows = [
            ["Lembrete", "Quem", "Exercício", "Nota"],
            ["conversar", "gil matos", "", "50%"],
            ["", "Gil Matos", "par", "5"],
            ["=2+2", "Hugo Vaz", "outro", "2"],
            ["", "Davis Lima", "", "1"],
            ["recurso", "Daniel Reis", "", "3/4"],
        ]
        (self.course.folder / "outro").mkdir(exist_ok=True)
        self.course.write("minhas.csv", "".join(";".join(row) + "\n" for row in rows))
        self.course.judge("kept.html", "--decisions", "minhas.csv")
        self.open("kept.html")
        gil = self.open_row("Gil Matos")
        self.assertEqual(self.field("score", gil).get_property("value"), "5")
        self.fill(gil, score="8")
        self.fill(self.open_row("Davis Lima"), score="")
        self.fill(self.open_row("Hugo Vaz"), comment="Bom")
        self.fill(self.open_row("Daniel Reis"), comment="Só aqui")
        sheet = self.save()
        saved = rows_of(sheet.read_text(encoding="utf-8-sig"), ",")
        # Daniel's row is for every exercise, so his comment gets another.
        saved.remove(["", f"Daniel Reis_{number_of('Daniel Reis')}_assignsubmission_file", "par", "", "", "Só aqui"])
        self.assertEqual(
            (sheet.name, saved),
            (
                "minhas.csv",
                [
                    [*rows[0], "file", "comment"],
                    ["conversar", "gil matos", "", "8", "", ""],
                    ["'=2+2", "Hugo Vaz", "outro", "2", "", ""],
                    [*rows[5], "", ""],
                    ["", f"Hugo Vaz_{number_of('Hugo Vaz')}_assignsubmission_file", "par", "", "", "Bom"],
                ],
            ),
        )

        # The teacher types on in the old tab, and also edits the saved sheet by hand.
        self.fill(gil, score="9")
        sheet.write_text(sheet.read_text(encoding="utf-8").replace("Bom", "Ótimo"), encoding="utf-8")
        results = self.course.judge("kept.html", "--decisions", "minhas.csv")
        self.assertEqual([results[number_of(name)]["score"] for name in ["Gil Matos", "Davis Lima", "Daniel Reis"]], [8, 0, 7.5])
        self.browser.driver.refresh()
        self.assertEqual(self.browser.texts("#typed td:nth-child(2)"), ["9"])
        self.assertEqual(self.field("comment", self.open_row("Hugo Vaz")).get_property("value"), "Ótimo")

    def test_an_old_tab_still_saves_what_a_new_one_has_in_force(self) -> None:
        self.course.write("tabs.html", (self.course.folder / "en.html").read_text(encoding="utf-8"))
        self.open("tabs.html")
        self.fill(self.open_row("Gil Matos"), score="2")
        self.course.judge("tabs.html", "--decisions", self.save().name)
        old = self.browser.driver.current_window_handle
        self.browser.driver.switch_to.new_window("tab")
        self.open("tabs.html")
        self.fill(self.open_row("Hugo Vaz"), score="3")
        self.browser.driver.close()
        self.browser.driver.switch_to.window(old)
        self.browser.wait_for("#typed tbody tr:nth-child(2)")
        rows = rows_of(self.save().read_text(encoding="utf-8-sig"), ",")
        self.assertEqual([row[1] for row in rows], ["score", "2", "3"])

    def test_a_score_that_would_be_refused_is_not_saved(self) -> None:
        row = self.open_row("Gil Matos")
        for score in ["11", "-1", "dez", "=5", "1,2,3"]:
            self.fill(row, score=score)
            self.browser.one("#pending .save").click()
            self.assertEqual(self.browser.driver.switch_to.active_element, self.field("score", row))
            self.assertEqual(self.browser.texts("#status:not(:empty), fieldset .bad"), ["The score must be a number from 0 to 10."])

    def test_the_sheet_can_be_copied(self) -> None:
        self.fill(self.open_row("Gil Matos"), score="7,5")
        sheet = f"who,score,file,comment,exercise\nGil Matos_{number_of('Gil Matos')}_assignsubmission_file,7.5,,,par\n"
        self.browser.one("#pending .copy").click()
        self.browser.wait_for("#status:not(:empty)")
        box = self.field("comment", self.browser.holding("article", "trabalho.pdf"))
        box.send_keys(Keys.CONTROL, "v")
        self.assertEqual(box.get_property("value"), sheet)
        self.fill(self.browser.holding("article", "trabalho.pdf"), comment="")

        self.browser.run("Object.defineProperty(navigator, 'clipboard', { value: undefined })")
        self.browser.one("#pending .copy").click()
        self.assertEqual(self.browser.driver.switch_to.active_element.get_property("value"), sheet)

    def test_a_draft_about_nobody_is_shown_and_left_out(self) -> None:
        page = (self.course.folder / "en.html").read_text(encoding="utf-8")
        self.course.write("moved.html", page)
        self.open("moved.html")
        self.fill(self.open_row("Gil Matos"), score="2")
        self.course.write("moved.html", page.replace("Gil Matos", "Gui Matos"))
        self.browser.driver.refresh()
        self.assertIn("left out of the sheet", self.browser.one("#typed").text)
        self.assertEqual(self.save().read_text(encoding="utf-8-sig"), "who,score,file,comment,exercise\n")
        self.browser.click(self.browser.holding("#typed button", "Discard"))
        self.assertEqual(self.browser.texts("#pending, #typed"), [])
