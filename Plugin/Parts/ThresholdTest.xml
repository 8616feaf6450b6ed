<!-- The main test of the two thresholds. A bound that a script sets to its default would count as
  not set, and take the array's range, so the bounds have none. -->
<DoubleVectorProperty name="LowerThreshold" command="SetLowerThreshold"
    number_of_elements="1" default_values="none">
  <ArrayRangeDomain name="range" default_mode="min">
    <RequiredProperties>
      <Property function="Input" name="Input"/>
      <Property function="ArraySelection" name="SelectInputScalars"/>
      <Property function="ComponentSelection" name="SelectedComponent"/>
    </RequiredProperties>
  </ArrayRangeDomain>
  <Hints>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
        property="ThresholdMethod" values="0 1"/>
  </Hints>
  <Documentation>
    The lower bound, inclusive. With the method Below Lower Threshold, the largest value
    that passes.
  </Documentation>
</DoubleVectorProperty>

<DoubleVectorProperty name="UpperThreshold" command="SetUpperThreshold"
    number_of_elements="1" default_values="none">
  <ArrayRangeDomain name="range" default_mode="max">
    <RequiredProperties>
      <Property function="Input" name="Input"/>
      <Property function="ArraySelection" name="SelectInputScalars"/>
      <Property function="ComponentSelection" name="SelectedComponent"/>
    </RequiredProperties>
  </ArrayRangeDomain>
  <Hints>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
        property="ThresholdMethod" values="0 2"/>
  </Hints>
  <Documentation>
    The upper bound, inclusive. With the method Above Upper Threshold, the smallest value
    that passes.
  </Documentation>
</DoubleVectorProperty>

<!-- OtsuButton.cxx does the work, but a button without a command is not invoked. -->
<Property name="UseOtsuBound" label="Use Otsu Bound" command="Modified"
    panel_widget="command_button">
  <Hints>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
        property="ThresholdMethod" value="3" inverse="1"/>
  </Hints>
  <Documentation>
    Set the bound that best splits the values into two classes, by Otsu's method on 256 bins.
    Above Upper Threshold then keeps the upper class, and the other methods the lower. It needs
    the plugin in the client.
  </Documentation>
</Property>

<IntVectorProperty name="ThresholdMethod" command="SetThresholdFunction"
    number_of_elements="1" default_values="0">
  <EnumerationDomain name="enum">
    <Entry value="0" text="Between"/>
    <Entry value="1" text="Below Lower Threshold"/>
    <Entry value="2" text="Above Upper Threshold"/>
    <Entry value="3" text="In List"/>
  </EnumerationDomain>
  <Documentation>
    Which values pass: those between the two bounds, those beyond one of them, or those in a
    list. NaN never passes.
  </Documentation>
</IntVectorProperty>

<DoubleVectorProperty name="Values" command="AddValue" number_of_elements="0"
    clean_command="RemoveAllValues" repeat_command="1" number_of_elements_per_command="1">
  <Hints>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
        property="ThresholdMethod" value="3"/>
  </Hints>
  <Documentation>
    The values that pass with the method In List. Whole numbers are exact up to 2^53; give
    larger ones as Exact Values.
  </Documentation>
</DoubleVectorProperty>

<StringVectorProperty name="ExactValues" command="SetExactValues" number_of_elements="1"
    default_values="">
  <Hints>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
        property="ThresholdMethod" value="3"/>
    <PlaceholderText>9007199254740993, 42</PlaceholderText>
  </Hints>
  <Documentation>
    More values for the method In List, as text with commas or spaces between them. Whole
    numbers keep all of their 64 bits.
  </Documentation>
</StringVectorProperty>

<!-- A list has no label of its own in the panel. -->
<PropertyGroup label="Values">
  <Property name="Values"/>
  <Property name="ExactValues"/>
</PropertyGroup>
