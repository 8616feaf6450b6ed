<!-- Gives ParaView's own Surface our executive. Both plugins have this, and both may be loaded. -->
<ServerManagerConfiguration>
  <ProxyGroup name="winnow_internal">
    <Proxy name="SurfaceExecutive" class="vtkWinnowSurfaceExecutive" processes="dataserver"/>
  </ProxyGroup>

  <ProxyGroup name="representations">
    <Extension name="SurfaceRepresentation">
      <SubProxy command="SetExecutive">
        <Proxy name="WinnowExecutive" proxygroup="winnow_internal" proxyname="SurfaceExecutive"
            override="1"/>
      </SubProxy>
    </Extension>
  </ProxyGroup>
</ServerManagerConfiguration>
