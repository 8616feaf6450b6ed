<!-- A merging array turns the merge's tolerance off, unless that is kept. -->
<PropertyWidgetDecorator type="CompositeDecorator">
  <Expression type="or">
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
        property="MergingArray" value="(none)"/>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
        property="MergingArray" value=""/>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
        property="MergingArrayKeepsTolerance" value="1"/>
  </Expression>
</PropertyWidgetDecorator>
