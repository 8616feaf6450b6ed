<!-- The output options of the two thresholds, which follow their OutputMode. -->
<IntVectorProperty name="PassOriginalIds" command="SetPassOriginalIds"
    number_of_elements="1" default_values="0" panel_visibility="advanced">
  <BooleanDomain name="bool"/>
  <Documentation>
    Add the ids that the kept points and cells have in the input, as vtkOriginalPointIds and
    vtkOriginalCellIds.
  </Documentation>
</IntVectorProperty>

<IntVectorProperty name="OutputPointsPrecision" command="SetOutputPointsPrecision"
    number_of_elements="1" default_values="2" panel_visibility="advanced">
  <EnumerationDomain name="enum">
    <Entry value="0" text="Single"/>
    <Entry value="1" text="Double"/>
    <Entry value="2" text="Same as input"/>
  </EnumerationDomain>
  <Hints>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
        property="OutputMode" value="1" inverse="1"/>
  </Hints>
  <Documentation>
    The type of the output's coordinates. Images and rectilinear grids count as single
    precision, unless that cannot hold their spacing.
  </Documentation>
</IntVectorProperty>

<PropertyGroup label="Output">
  <Property name="OutputMode"/>
  <Property name="PassOriginalIds"/>
  <Property name="OutputPointsPrecision"/>
</PropertyGroup>
