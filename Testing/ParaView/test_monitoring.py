"""What a run tells ParaView while it lasts: its progress and stages; and that it can be stopped."""

import re

from harness import CUTS, FILTERS, TestCase, main, output, summary
from paraview import simple as pv
from vtkmodules.vtkCommonSystem import vtkTimerLog


class Monitoring(TestCase):
    def each_filter(self):
        """Each filter, not yet run."""
        source = pv.Wavelet(WholeExtent=[0, 40] * 3)
        source.UpdatePipeline()
        for name in FILTERS:
            pv.SetActiveSource(source)
            proxy = getattr(pv, name)()
            yield name, proxy, proxy.GetClientSideObject()

    @staticmethod
    def size(proxy):
        result = output(proxy)
        return result.GetNumberOfRows() if result.IsA("vtkTable") else result.GetNumberOfPoints()

    def test_progress_rises_through_the_run(self):
        for name, proxy, algorithm in self.each_filter():
            seen = []
            algorithm.AddObserver("ProgressEvent", lambda a, _, to=seen: to.append(a.GetProgress()))
            proxy.UpdatePipeline()
            with self.subTest(name):
                self.assertEqual(seen, sorted(seen))
                self.assertEqual(seen[-1], 1)
                self.assertTrue(any(0 < fraction < 1 for fraction in seen), seen)

    def test_abort_leaves_no_output_and_the_next_run_works(self):
        def abort(algorithm, _event):
            if 0 < algorithm.GetProgress() < 1:
                algorithm.SetAbortExecute(1)

        for name, proxy, algorithm in self.each_filter():
            with self.subTest(name):
                observer = algorithm.AddObserver("ProgressEvent", abort)
                proxy.UpdatePipeline()
                self.assertEqual(summary(proxy), "Aborted")
                self.assertEqual(self.size(proxy), 0)
                algorithm.RemoveObserver(observer)
                # In VTK, whoever asks for an abort also withdraws it.
                algorithm.SetAbortExecute(0)
                proxy.KeepOnDevice = 0
                proxy.UpdatePipeline()
                self.assertRegex(summary(proxy), " ms$")
                self.assertGreater(self.size(proxy), 0)

    def test_stages_are_in_the_timer_log(self):
        expected = {
            **{name: {"classify", "count cells", "make cells"} for name in CUTS},
            "WinnowConnectivity": {"classify", "join", "gather arrays"},
            "WinnowGroupStatistics": {"make keys"},
            "WinnowHistogram": {"find range", "count"},
            "WinnowMergePoints": {"match points", "gather arrays"},
            "WinnowSurface": {"list faces", "gather arrays"},
            "WinnowThreshold": {"classify", "gather arrays"},
            "WinnowThresholdPoints": {"classify", "gather arrays"},
        }
        for name, proxy, _ in self.each_filter():
            vtkTimerLog.ResetLog()
            proxy.UpdatePipeline()
            events = map(vtkTimerLog.GetEventString, range(vtkTimerLog.GetNumberOfEvents()))
            stages = re.findall("^Winnow: (.*)$", "\n".join(events), re.MULTILINE)
            with self.subTest(name):
                self.assertLessEqual(expected[name], set(stages))
                self.assertTrue(all(stages.count(stage) % 2 == 0 for stage in stages), stages)


if __name__ == "__main__":
    main()
