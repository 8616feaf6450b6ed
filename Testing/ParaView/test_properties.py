"""Holds the plugin to Properties.txt: scripts and states depend on every line of it."""

from harness import FILTERS, HERE, TestCase, main
from paraview import servermanager
from paraview import simple as pv

# Further entries for the merge, with the default of MergeBlocks.
OTHER_NAMES = {"WinnowMergePointsClean": 0, "WinnowMergePointsMergeBlocks": 1}


def prototypes():
    manager = servermanager.ProxyManager()
    definitions = manager.GetProxyDefinitionManager().NewSingleGroupIterator("filters")
    definitions.UnRegister(None)
    definitions.InitTraversal()
    while not definitions.IsDoneWithTraversal():
        if definitions.GetProxyName().startswith("Winnow") and (
            definitions.GetProxyName() not in OTHER_NAMES
        ):
            yield manager.GetPrototypeProxy("filters", definitions.GetProxyName())
        definitions.GoToNextItem()


def properties(proxy):
    return [prop for prop in servermanager.PropertyIterator(proxy)]


def choices_of(prop):
    domain = prop.FindDomain("vtkSMEnumerationDomain")
    entries = range(domain.GetNumberOfEntries() if domain else 0)
    return {domain.GetEntryValue(i): domain.GetEntryText(i) for i in entries}


def describe(proxy, prop):
    """Such as: WinnowThreshold.Scalars SelectInputScalars String ['', '', '', '', '']"""
    in_python = prop.GetXMLLabel().replace(" ", "")
    kind = prop.GetClassName().removeprefix("vtkSM").removesuffix("Property").removesuffix("Vector")
    words = [f"{proxy.GetXMLName()}.{in_python}", prop.GetXMLName(), kind or "Button"]
    if prop.GetInformationOnly():
        words.append("read-only")
    elif prop.GetRepeatable():
        words.append(f"rows of {prop.GetNumberOfElementsPerCommand()}")
    elif kind not in ("Input", "Proxy", ""):
        words.append(str([prop.GetElement(index) for index in range(prop.GetNumberOfElements())]))
    if choices := choices_of(prop):
        words.append(str(choices))
    return " ".join(words)


def listing():
    return sorted(describe(proxy, prop) for proxy in prototypes() for prop in properties(proxy))


class Properties(TestCase):
    maxDiff = None

    def test_they_are_those_listed(self):
        lines = (HERE / "Properties.txt").read_text().splitlines()
        self.assertEqual(listing(), [line for line in lines if not line.startswith("#")])

    def test_every_property_of_a_stock_filter_is_there_with_its_choices(self):
        manager = servermanager.ProxyManager()
        for stock, name in [
            ("Threshold", "WinnowThreshold"),
            ("CleanPolyData", "WinnowMergePoints"),
            ("CleanUnstructuredGrid", "WinnowMergePoints"),
            ("DataSetSurfaceFilter", "WinnowSurface"),
            ("PVConnectivityFilter", "WinnowConnectivity"),
            ("ExtractHistogram", "WinnowHistogram"),
        ]:
            ours = manager.GetPrototypeProxy("filters", name)
            for theirs in properties(manager.GetPrototypeProxy("filters", stock)):
                with self.subTest(f"{stock}.{theirs.GetXMLName()}"):
                    own = ours.GetProperty(theirs.GetXMLName())
                    self.assertEqual(own.GetXMLLabel(), theirs.GetXMLLabel())
                    self.assertLessEqual(choices_of(theirs).items(), choices_of(own).items())

    def test_the_merge_is_the_same_under_its_other_names(self):
        def lines(name):
            proxy = servermanager.ProxyManager().GetPrototypeProxy("filters", name)
            return [describe(proxy, prop).removeprefix(name) for prop in properties(proxy)]

        for name, merges in OTHER_NAMES.items():
            usual = "\n".join(lines("WinnowMergePoints"))
            expected = usual.replace("MergeBlocks Int [0]", f"MergeBlocks Int [{merges}]")
            self.assertEqual("\n".join(lines(name)), expected)

    def test_a_constructor_keeps_values_that_equal_the_defaults(self):
        """ParaView takes those as not given, and lets a domain replace them."""
        source = pv.Calculator(Input=pv.Wavelet(), Function="coords+RTData*iHat")
        source.UpdatePipeline()
        for prototype in prototypes():
            name = prototype.GetXMLName()
            given = {}
            for prop in properties(prototype):
                if prop.IsA("vtkSMVectorProperty") and not prop.GetInformationOnly():
                    values = [prop.GetElement(n) for n in range(prop.GetNumberOfElements())]
                    if prop.FindDomain("vtkSMArrayListDomain") and len(values) == 5:
                        values = ["POINTS", values[4] or "Result"]
                    given[prop.GetXMLLabel().replace(" ", "")] = values
            for more in {}, {"CustomBinRanges": [0, 100]} if "BinCount" in given else {}:
                made = getattr(pv, name)(Input=source, **given | more)
                set_later = getattr(pv, name)(Input=source)
                for key, values in (given | more).items():
                    setattr(set_later, key, values)
                self.assertEqual(
                    *([describe(p, each) for each in properties(p)] for p in (made, set_later))
                )

    def test_everything_has_help(self):
        self.assertEqual(sorted(proxy.GetXMLName() for proxy in prototypes()), FILTERS)
        for proxy in prototypes():
            self.assertTrue(proxy.GetDocumentation().GetShortHelp())
            for each in proxy, *properties(proxy):
                self.assertGreater(len(each.GetDocumentation().GetDescription().split()), 4)


if __name__ == "__main__":
    main()
