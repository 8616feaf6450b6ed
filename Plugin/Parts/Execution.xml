<!-- Where a filter runs, and the report of its last run. Every filter has these. -->
<IntVectorProperty name="DefaultBackend" command="GetDefaultBackend" information_only="1"
    number_of_elements="1" default_values="0">
  <Documentation>
    The backend that the server's variable WINNOW_BACKEND names.
  </Documentation>
</IntVectorProperty>

<!-- With a default of its own, choosing that value would not count as a choice. -->
<IntVectorProperty name="Backend" command="SetBackend" number_of_elements="1"
    default_values="none" information_property="DefaultBackend">
  <EnumerationDomain name="enum">
    <Entry value="0" text="Auto"/>
    <Entry value="1" text="CUDA"/>
    <Entry value="2" text="CPU"/>
  </EnumerationDomain>
  <Documentation>
    Where to run. Auto takes the GPU if there is one and the input is large enough to gain
    from it. CUDA fails, saying why, if it cannot use the GPU. The default is Auto, or what
    the variable WINNOW_BACKEND says on the server.
  </Documentation>
</IntVectorProperty>

<IntVectorProperty name="KeepOnDevice" command="SetKeepOnDevice" number_of_elements="1"
    default_values="1" panel_visibility="advanced">
  <BooleanDomain name="bool"/>
  <Documentation>
    Keep inputs and outputs on the GPU between runs, so that changing an option uploads
    nothing, and on either backend keep which faces of a mesh match. Turn it off to save that
    memory.
  </Documentation>
</IntVectorProperty>

<StringVectorProperty name="ExecutionSummary" command="GetExecutionSummary"
    information_only="1" number_of_elements="1" default_values="Not run yet"
    panel_visibility="default">
  <Hints><Widget type="one_liner_wrapped"/></Hints>
  <Documentation>
    The backend, the device, what the last run did and its time, or why it failed. On a parallel
    server, those of the first rank.
  </Documentation>
</StringVectorProperty>

<StringVectorProperty name="LastError" command="GetLastError" information_only="1"
    number_of_elements="1" default_values="">
  <Documentation>
    Why the last run failed; empty if it did not.
  </Documentation>
</StringVectorProperty>

<IntVectorProperty name="ExecutedBackend" command="GetExecutedBackend" information_only="1"
    number_of_elements="1" default_values="0">
  <EnumerationDomain name="enum">
    <Entry value="0" text="None"/>
    <Entry value="1" text="CUDA"/>
    <Entry value="2" text="CPU"/>
  </EnumerationDomain>
  <Documentation>
    The backend of the last run. None before the first run, and after one that failed.
  </Documentation>
</IntVectorProperty>

<StringVectorProperty name="ExecutedDevice" command="GetExecutedDevice"
    information_only="1" number_of_elements="1" default_values="">
  <Documentation>
    The name of the GPU that the last run used, or the number of CPU threads.
  </Documentation>
</StringVectorProperty>

<DoubleVectorProperty name="ExecutionTime" command="GetExecutionTime" information_only="1"
    number_of_elements="1" default_values="0">
  <Documentation>
    The seconds that the last run took.
  </Documentation>
</DoubleVectorProperty>

<DoubleVectorProperty name="UploadTime" command="GetUploadTime" information_only="1"
    number_of_elements="1" default_values="0">
  <Documentation>
    The seconds that the last run spent on reading its input.
  </Documentation>
</DoubleVectorProperty>

<DoubleVectorProperty name="DownloadTime" command="GetDownloadTime" information_only="1"
    number_of_elements="1" default_values="0">
  <Documentation>
    The seconds that the last run spent on writing its output.
  </Documentation>
</DoubleVectorProperty>

<PropertyGroup label="Execution">
  <Property name="Backend"/>
  <Property name="KeepOnDevice"/>
  <Property name="ExecutionSummary"/>
</PropertyGroup>
