<RepresentationType subproxy="WinnowSurfaceRepresentation" text="Winnow Surface"
    subtype="Surface"/>
<RepresentationType subproxy="WinnowSurfaceRepresentation" text="Winnow Surface With Edges"
    subtype="Surface With Edges"/>
<SubProxy>
  <Proxy name="WinnowSurfaceRepresentation" proxygroup="representations"
      proxyname="WinnowSurfaceRepresentation"/>
  <ShareProperties subproxy="SurfaceRepresentation">
    <Exception name="Input"/>
    <Exception name="Visibility"/>
    <Exception name="Representation"/>
  </ShareProperties>
</SubProxy>
