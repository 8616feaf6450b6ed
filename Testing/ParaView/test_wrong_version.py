"""A plugin that this ParaView cannot use says why."""

import os
import shutil
import tempfile

from harness import TestCase, main
from paraview import servermanager
from paraview import simple as pv

MANAGER = servermanager.vtkSMProxyManager
RUNNING = f"{MANAGER.GetVersionMajor()}.{MANAGER.GetVersionMinor()}"


class WrongVersion(TestCase):
    def assert_refused(self, plugin, message):
        self.assertFalse(MANAGER.GetProxyManager().GetPluginManager().LoadLocalPlugin(plugin))
        self.assertFalse(hasattr(pv, "WinnowThreshold"))
        self.assertIn(f"{plugin} was built for ParaView {message}", self.messages.pop())

    def test_both_versions_are_named(self):
        plugin = os.environ["WINNOW_TEST_OTHER_PLUGIN"]
        self.assert_refused(plugin, f"5.1, but this is ParaView {RUNNING}. ")

    def test_a_part_that_is_missing_is_named(self):
        with tempfile.TemporaryDirectory() as folder:
            plugin = shutil.copy(os.environ["WINNOW_TEST_PLUGIN"], folder)
            self.assert_refused(plugin, f"{RUNNING}, but cannot be loaded: {plugin}.{RUNNING}: ")


if __name__ == "__main__":
    main()
