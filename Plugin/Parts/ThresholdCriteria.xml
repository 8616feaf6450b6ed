<!-- The further criteria of the two thresholds. -->
<StringVectorProperty name="Criteria" command="AddCriterionFromText" number_of_elements="0"
    clean_command="RemoveAllCriteria" repeat_command="1" number_of_elements_per_command="5"
    panel_visibility="advanced">
  <Hints>
    <ShowComponentLabels>
      <ComponentLabel component="0" label="Association"/>
      <ComponentLabel component="1" label="Array"/>
      <ComponentLabel component="2" label="Component"/>
      <ComponentLabel component="3" label="Lower"/>
      <ComponentLabel component="4" label="Upper"/>
    </ShowComponentLabels>
  </Hints>
  <Documentation>
    Further tests, one to a row: POINTS or CELLS, the name of an array, its component, and
    the lower and upper bounds, inclusive. A component equal to the number of components
    means the magnitude. Only the name is needed: a blank association looks among the point
    arrays and then the cell arrays, a blank component is 0, and a blank bound is open. A blank row
    is ignored.
  </Documentation>
</StringVectorProperty>

<IntVectorProperty name="CriteriaMode" command="SetCriteriaMode" number_of_elements="1"
    default_values="0" panel_visibility="advanced">
  <EnumerationDomain name="enum">
    <Entry value="0" text="All"/>
    <Entry value="1" text="Any"/>
  </EnumerationDomain>
  <Hints>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
        property="Criteria" value="null" inverse="1"/>
  </Hints>
  <Documentation>
    Whether the main test and all of the criteria must hold, or any one of them.
  </Documentation>
</IntVectorProperty>

<!-- The label names the columns, since ParaView 5.11 gives this table no header. -->
<PropertyGroup label="Criteria: POINTS/CELLS, array, component, lower, upper">
  <Property name="Criteria"/>
  <Property name="CriteriaMode"/>
</PropertyGroup>
