<doxygenlayout version="1.0">
  <navindex>
    <tab type="mainpage" visible="yes" title=""/>
    <tab type="modules" visible="yes" title="API by topic" intro="Every public name."/>
    <tab type="classlist" visible="yes" title="API by class" intro="Every public type."/>
    <tab type="pages" visible="yes" title="" intro=""/>
  </navindex>
</doxygenlayout>
