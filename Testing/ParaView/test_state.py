"""States and traces bring back every property."""

import tempfile
from pathlib import Path

from every_option import (
    OPTIONS,
    OPTIONS_OF_1_0,
    OPTIONS_OF_1_1,
    build,
    build_cuts,
    input_for,
    new_input,
)
from harness import CUTS, FILTERS, HERE, TestCase, apply, assert_equal, assert_same, main
from paraview import simple as pv
from paraview import smstate, smtrace

WITHOUT_GETTERS = "SetInputArrayToProcess", "SetCriterion"


def values(proxy, names):
    found = {name: proxy.GetProperty(name).GetData() for name in names}
    return {name: list(v) if isinstance(v, list | tuple) else v for name, v in found.items()}


def settable(proxy):
    names = set(proxy.ListProperties()) - {"Input", "UseOtsuBound"}
    return {name for name in names if not proxy.GetProperty(name).GetInformationOnly()}


def settings(proxy):
    """With those of its shape."""
    found = values(proxy, settable(proxy))
    return {name: settings(v) if hasattr(v, "SMProxy") else v for name, v in found.items()}


def delete_all():
    for _, source in sorted(pv.GetSources().items(), key=lambda item: -int(item[0][1])):
        pv.Delete(source)


class State(TestCase):
    def setUp(self):
        super().setUp()
        self.addCleanup(delete_all)

    def assert_restored(self, restore, options=OPTIONS, with_cuts=False):
        self.assertEqual(pv.GetSources(), {})
        restore()
        sources = {name: source for (name, _), source in pv.GetSources().items()}
        cuts = build_cuts() if with_cuts else {}
        for name, fresh in cuts.items():
            with self.subTest(name):
                sources[name].UpdatePipeline()
                self.assertEqual(settings(sources[name]), settings(fresh))
                assert_same(sources[name], fresh)
        restored = {each.GetXMLName(): each for name, each in sources.items() if name not in cuts}
        for name, fresh in build(options).items():
            with self.subTest(name):
                # Components have no names until the input has been read.
                restored[name].UpdatePipeline()
                self.assertEqual(values(restored[name], options[name]), options[name])
                added = OPTIONS[name].keys() - options[name].keys()
                self.assertEqual(values(restored[name], added), values(fresh, added))
                fresh.UpdatePipeline()
                assert_same(restored[name], fresh)

    def test_the_pipeline_changes_every_property(self):
        # CutCells excludes other options. It is among the cuts.
        self.assertEqual(sorted([*OPTIONS, *CUTS]), FILTERS)
        for name, options in OPTIONS.items():
            proxy = apply(name, new_input())
            proxy.Backend = "Auto"
            self.assertEqual(set(options), settable(proxy) - {"CutCells"})
            for key, default in values(proxy, options).items():
                self.assertNotEqual(options[key], default, f"{name}.{key}")

    def test_every_number_and_text_reaches_the_filter(self):
        for name, proxy in build().items():
            algorithm = proxy.GetClientSideObject()
            for key in OPTIONS[name]:
                smproperty = proxy.GetProperty(key).SMProperty
                command = smproperty.GetCommand()
                if command.startswith("Set") and not command.startswith(WITHOUT_GETTERS):
                    sent = list(map(smproperty.GetElement, range(smproperty.GetNumberOfElements())))
                    assert_equal(getattr(algorithm, "G" + command[1:])(), sent, key)

    def test_the_state_of_version_1_0_loads(self):
        """Every later release must load this file. Add others beside it, but never rewrite it."""
        self.assert_restored(
            lambda: pv.LoadState(str(HERE / "EveryOption-1.0.pvsm")), OPTIONS_OF_1_0
        )

    def test_the_state_of_version_1_1_loads(self):
        self.assert_restored(
            lambda: pv.LoadState(str(HERE / "EveryOption-1.1.pvsm")), OPTIONS_OF_1_1
        )

    def test_the_state_of_version_1_2_loads(self):
        state = str(HERE / "EveryOption-1.2.pvsm")
        self.assert_restored(lambda: pv.LoadState(state), with_cuts=True)

    def test_a_new_state_loads(self):
        with tempfile.TemporaryDirectory() as folder:
            state = str(Path(folder, "state.pvsm"))
            build()
            build_cuts()
            pv.SaveState(state)
            delete_all()
            self.assert_restored(lambda: pv.LoadState(state), with_cuts=True)

    def test_a_python_state_replays(self):
        build()
        # ParaView writes components by name, and then knows no name until the input has run. The
        # stock Histogram's state needs the same help.
        script = smstate.get_state().replace("# create a new 'Winnow", "UpdatePipeline()\n#")
        delete_all()
        self.assert_restored(lambda: exec(script, {"__name__": "state"}))

    def test_a_trace_replays(self):
        source = new_input()
        smtrace.start_trace()
        for name, options in OPTIONS.items():
            proxy = apply(name, input_for(name, options, source))
            # The panel brackets each Apply with such an item.
            applied = smtrace.PropertiesModified(proxy)
            for key, value in options.items():
                setattr(proxy, key, value)
            applied.finalize()
        script = smtrace.stop_trace()
        name = pv.servermanager.ProxyManager().GetProxyName("sources", source)
        delete_all()

        def replay():
            pv.RenameSource(name, new_input())
            exec(script, {})

        self.assert_restored(replay)


if __name__ == "__main__":
    main()
