<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="MeshPeaks" label="Mesh Peaks" class="vtkMeshPeaks">
      <InputProperty name="Input" command="SetInputConnection">
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataSet"/>
        </DataTypeDomain>
        <InputArrayDomain name="input_array" attribute_type="point" number_of_components="1"/>
      </InputProperty>

      <StringVectorProperty name="Scalars" command="SetInputArrayToProcess"
          number_of_elements="5" element_types="0 0 0 0 2">
        <ArrayListDomain name="array_list" input_domain_name="input_array" attribute_type="Scalars">
          <RequiredProperties>
            <Property function="Input" name="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
      </StringVectorProperty>

      <IntVectorProperty name="Backend" command="SetBackend" number_of_elements="1"
          default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Auto"/>
          <Entry value="1" text="CUDA"/>
          <Entry value="2" text="CPU"/>
        </EnumerationDomain>
      </IntVectorProperty>

      <IntVectorProperty name="KeepOnDevice" command="SetKeepOnDevice" number_of_elements="1"
          default_values="1" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
      </IntVectorProperty>

      <Hints>
        <ShowInMenu category="Winnow"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
