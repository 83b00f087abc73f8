<?xml version="1.0" encoding="UTF-8"?>
<!-- Puts the house colours in Word's palette, for the charts and shapes that a user adds. -->
<a:theme xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" name="Specdesk">
  <a:themeElements>
    <a:clrScheme name="Specdesk">
      <a:dk1><a:srgbClr val="000000"/></a:dk1>
      <a:lt1><a:srgbClr val="FFFFFF"/></a:lt1>
      <a:dk2><a:srgbClr val="33404D"/></a:dk2>
      <a:lt2><a:srgbClr val="F1F4F8"/></a:lt2>
      <a:accent1><a:srgbClr val="1F4E79"/></a:accent1>
      <a:accent2><a:srgbClr val="2563A8"/></a:accent2>
      <a:accent3><a:srgbClr val="217A48"/></a:accent3>
      <a:accent4><a:srgbClr val="A15C00"/></a:accent4>
      <a:accent5><a:srgbClr val="6B46B0"/></a:accent5>
      <a:accent6><a:srgbClr val="B42318"/></a:accent6>
      <a:hlink><a:srgbClr val="1A5FB4"/></a:hlink>
      <a:folHlink><a:srgbClr val="6B46B0"/></a:folHlink>
    </a:clrScheme>
    <a:fontScheme name="Specdesk">
      <a:majorFont><a:latin typeface="Calibri"/><a:ea typeface=""/><a:cs typeface=""/></a:majorFont>
      <a:minorFont><a:latin typeface="Calibri"/><a:ea typeface=""/><a:cs typeface=""/></a:minorFont>
    </a:fontScheme>
    <a:fmtScheme name="Specdesk">
      <a:fillStyleLst>
        <a:solidFill><a:schemeClr val="phClr"/></a:solidFill>
        <a:solidFill><a:schemeClr val="phClr"/></a:solidFill>
        <a:solidFill><a:schemeClr val="phClr"/></a:solidFill>
      </a:fillStyleLst>
      <a:lnStyleLst>
        <a:ln w="9525"><a:solidFill><a:schemeClr val="phClr"/></a:solidFill></a:ln>
        <a:ln w="9525"><a:solidFill><a:schemeClr val="phClr"/></a:solidFill></a:ln>
        <a:ln w="9525"><a:solidFill><a:schemeClr val="phClr"/></a:solidFill></a:ln>
      </a:lnStyleLst>
      <a:effectStyleLst>
        <a:effectStyle><a:effectLst/></a:effectStyle>
        <a:effectStyle><a:effectLst/></a:effectStyle>
        <a:effectStyle><a:effectLst/></a:effectStyle>
      </a:effectStyleLst>
      <a:bgFillStyleLst>
        <a:solidFill><a:schemeClr val="phClr"/></a:solidFill>
        <a:solidFill><a:schemeClr val="phClr"/></a:solidFill>
        <a:solidFill><a:schemeClr val="phClr"/></a:solidFill>
      </a:bgFillStyleLst>
    </a:fmtScheme>
  </a:themeElements>
</a:theme>
