<!-- What Clip, Slice, Contour and the merge share. -->
<IntVectorProperty name="OutputPointsPrecision" command="SetOutputPointsPrecision"
    number_of_elements="1" default_values="2" panel_visibility="advanced">
  <EnumerationDomain name="enum">
    <Entry value="0" text="Single"/>
    <Entry value="1" text="Double"/>
    <Entry value="2" text="Same as input"/>
  </EnumerationDomain>
  <Documentation>
    The type of the output's coordinates. Images and rectilinear grids count as single
    precision, unless that cannot hold their spacing.
  </Documentation>
</IntVectorProperty>
