"""Small programs in each language, built to have one fault or to lack it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    extension: str
    function_form: str
    statement_form: str = "    {};\n"
    branch_form: str = "    if (x > {0}) {{ x = step(x, {0}); }}\n"
    file_form: str = "{}"
    # Macros hide too much for syntax errors, dead code and the measures to be certain.
    has_macros: bool = False
    class_form: str = ""
    method_form: str = ""
    empty_class_form: str = ""

    def path(self, stem):
        return f"src/{stem}.{self.extension}"

    def file(self, *functions):
        return self.file_form.format("\n".join(functions))

    def function(self, name, lines=()):
        return self.function_form.format(name=name, body="".join(lines) + self.statement("return x"))

    def statement(self, text):
        return self.statement_form.format(text)

    def steps(self, callee, count, constant=1):
        """Statements that are like no others unless they have the same `callee`."""
        return [self.statement(f"x = {callee}{step}(x, {constant}) + x") for step in range(count)]

    def branches(self, count):
        return [self.branch_form.format(number) for number in range(count)]

    def type_with(self, *expressions):
        """A class with one method for each expression, in which SELF stands for the instance."""
        methods = [self.method_form.format(name=f"get{number}", value=value)
                   for number, value in enumerate(expressions)]
        is_self = self.extension in ("py", "rs")
        instance = "self." if is_self else "this->" if self.extension == "cpp" else "this."
        return self.class_form.format("".join(methods).replace("SELF.", instance))


_SCRIPT = {"class_form": "export class Box {{\n{}}}\n", "method_form": "  {name}() {{ return {value}; }}\n",
           "empty_class_form": "class {} {{}}\n"}
_TYPED_FUNCTION = "export function {name}(x: number): number {{\n{body}}}\n"
_C_FUNCTION = "int {name}(int x) {{\n{body}}}\n"
_BARE_BRANCH = "    if x > {0} {{ x = step(x, {0}); }}\n"

LANGUAGES = {
    "python": Language(
        "py", "def {name}(x):\n{body}", "    {}\n", "    if x > {0}:\n        x = step(x, {0})\n",
        class_form="class Box:\n{}", method_form="    def {name}(self):\n        return {value}\n",
        empty_class_form="class {}:\n    pass\n"),
    "typescript": Language("ts", _TYPED_FUNCTION, **_SCRIPT),
    "tsx": Language("tsx", _TYPED_FUNCTION, file_form="export const view = <b>hello</b>;\n{}", **_SCRIPT),
    "javascript": Language("js", "export function {name}(x) {{\n{body}}}\n", **_SCRIPT),
    "go": Language("go", "func {name}(x int) int {{\n{body}}}\n", "    {}\n", _BARE_BRANCH,
                   "package src\n\n{}"),
    "rust": Language(
        "rs", "fn {name}(mut x: i32) -> i32 {{\n{body}}}\n", branch_form=_BARE_BRANCH,
        class_form="impl Box {{\n{}}}\n", method_form="    fn {name}(&self) -> i32 {{ {value} }}\n",
        empty_class_form="struct {};\n"),
    "java": Language(
        "java", _C_FUNCTION, file_form="class Main {{\n{}}}\n", class_form="class Box {{\n{}}}\n",
        method_form="  int {name}() {{ return {value}; }}\n", empty_class_form="class {} {{}}\n"),
    "c": Language("c", _C_FUNCTION, has_macros=True),
    "cpp": Language(
        "cpp", _C_FUNCTION, has_macros=True, class_form="class Box {{\n{}}};\n",
        method_form="  int {name}() {{ return {value}; }}\n", empty_class_form="class {} {{}};\n"),
}
