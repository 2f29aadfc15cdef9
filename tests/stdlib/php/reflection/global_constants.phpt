--TEST--
ReflectionConstant
--FILE--
<?php
namespace App;
#[\Deprecated('use another')]
const OLD = [1];
define('App\Sub\NAME', 'text');
foreach (['App\OLD', 'App\Sub\NAME', 'JSON_HEX_TAG', 'E_STRICT'] as $name) {
    $constant = new \ReflectionConstant($name);
    echo json_encode([$constant->getName(), $constant->getNamespaceName(), $constant->getShortName(), $constant->getValue(),
        $constant->isDeprecated(), $constant->getFileName() === __FILE__, $constant->getExtensionName(), $constant->getExtension()?->name,
        array_map(fn($attribute) => $attribute->getArguments(), $constant->getAttributes())]), "\n", $constant->__toString();
}
try { new \ReflectionConstant('NONE'); } catch (\ReflectionException $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
["App\\OLD","App","OLD",[1],true,true,false,null,[["use another"]]]
Constant [ <deprecated> array App\OLD ] { Array }
["App\\Sub\\NAME","App\\Sub","NAME","text",false,true,false,null,[]]
Constant [ string App\Sub\NAME ] { text }
["JSON_HEX_TAG","","JSON_HEX_TAG",1,false,false,"json","json",[]]
Constant [ <persistent> int JSON_HEX_TAG ] { 1 }
["E_STRICT","","E_STRICT",2048,true,false,"Core","Core",[{"since":"8.4","message":"the error level was removed"}]]
Constant [ <persistent, deprecated> int E_STRICT ] { 2048 }
Constant "NONE" does not exist
