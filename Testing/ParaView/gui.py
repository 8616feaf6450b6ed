"""Writes and plays scripts for ParaView's own GUI test player."""

import ast
import itertools
import os
import re
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

WINDOW = "pqClientMainWindow"
PROPERTIES = f"{WINDOW}/propertiesDock/propertiesPanel"
PANEL = (
    f"{PROPERTIES}/scrollArea/qt_scrollarea_viewport/scrollAreaWidgetContents"
    "/PropertiesFrame/ProxyPanel"
)
FILTERS_MENU = f"{WINDOW}/menubar/menuFilters"
SHELL = f"{WINDOW}/pythonShellDock/pythonShell/consoleWidget"
SUMMARY = f"{PANEL}/ExecutionSummary/ExpressionWidget/OneLiner"
ESCAPE_KEY, TAB_KEY, RETURN_KEY = 0x1000000, 0x1000001, 0x1000004


class Session:
    """Collects steps, and plays them in one run of ParaView when its `with` block ends."""

    def __init__(self, *arguments, errors=0):
        self.arguments = arguments
        self.errors = errors
        self.script = ElementTree.Element("pqevents")
        self.expected = []

    def __enter__(self):
        self.event(f"{WINDOW}/menubar", "activate", "menu_View")
        self.event(f"{WINDOW}/menubar/menu_View", "activate", "Python Shell")
        self.python("results = []")
        return self

    def __exit__(self, error, *_):
        if not error:
            with tempfile.TemporaryDirectory() as folder:
                self.play(Path(folder, "script.xml"), Path(folder, "results"))

    def play(self, script, results):
        self.event(SHELL, "executeCommand", f"open({str(results)!r}, 'w').write(repr(results))")
        ElementTree.ElementTree(self.script).write(script)
        paraview = os.environ.get("WINNOW_TEST_PARAVIEW", "paraview")
        command = [paraview, "--dr", *self.arguments, f"--test-script={script}", "--exit"]
        run = subprocess.run(command, capture_output=True, text=True, timeout=90)
        log = run.stdout + run.stderr
        assert run.returncode == 0 and results.exists(), log
        # The player notices neither VTK's messages nor what happens in the Python shell.
        assert len(re.findall(r"ERR\||WARN\|", log)) == self.errors, log
        found = ast.literal_eval(results.read_text())
        for ours, wanted in itertools.zip_longest(found, self.expected):
            assert ours == wanted, f"expected {wanted}, but the shell gave {ours}"

    def event(self, widget, command, argument=""):
        attributes = {"object": widget, "command": command, "arguments": str(argument)}
        ElementTree.SubElement(self.script, "pqevent", attributes)

    def check(self, widget, name, value):
        text = str(value).lower() if isinstance(value, bool) else str(value)
        attributes = {"object": widget, "property": name, "arguments": text}
        ElementTree.SubElement(self.script, "pqcheck", attributes)

    def python(self, line, result="None", value=None):
        """A line that raises leaves no result, which fails the session."""
        step = f"{line}; {result}"
        self.event(SHELL, "executeCommand", f"{line}; results.append(({step!r}, {result}))")
        self.expected.append((step, value))

    def expect(self, expression, value):
        self.python("pass", expression, value)

    def create(self, name, menu="Winnow"):
        self.event(f"{WINDOW}/menubar", "activate", "menuFilters")
        self.event(f"{FILTERS_MENU}/{menu}", "activate", name)

    def close_menus(self):
        for menu in f"{FILTERS_MENU}/Winnow", FILTERS_MENU:
            self.event(menu, "key", ESCAPE_KEY)

    def apply(self):
        self.event(f"{PROPERTIES}/Accept", "activate")

    def show_advanced(self):
        self.event(f"{PROPERTIES}/SearchBox/AdvancedButton", "set_boolean", "true")

    def choose(self, name, entry):
        self.event(f"{PANEL}/{name}/ComboBox", "activated", entry)

    def tick(self, name, on=True):
        self.event(f"{PANEL}/{name}/CheckBox", "set_boolean", str(on).lower())

    def type(self, field, text):
        self.event(f"{PANEL}/{field}", "set_string", text)

    def add_row(self, name, *cells):
        table = f"{PANEL}/{name}/ScalarValueList"
        editor = f"{table}/Table/qt_scrollarea_viewport/1QExpandingLineEdit0"
        self.event(f"{table}/Add", "activate")
        for column, text in enumerate(cells, start=1):
            self.event(editor, "set_string", text)
            self.event(editor, "key", TAB_KEY if column < len(cells) else RETURN_KEY)

    def check_shown(self, **shown):
        for name, visible in shown.items():
            self.check(f"{PANEL}/{name}", "visible", visible)

    def check_summary(self):
        """The player can only compare whole texts, and this one has a time in it. So: the property
        has what the filter itself says, and the panel shows whatever the property has."""
        self.python("import vtkwinnow; shown = GetActiveSource().GetProperty('ExecutionSummary')")
        self.python("said = GetActiveSource().GetClientSideObject().GetExecutionSummary()")
        self.expect("shown[0] == said and said.endswith(' ms')", True)
        self.python("_ = shown.SMProperty.SetElement(0, 'seen')")
        self.check(SUMMARY, "plainText", "seen")
        self.check(SUMMARY, "visible", True)
