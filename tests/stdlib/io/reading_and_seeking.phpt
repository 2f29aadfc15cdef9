--TEST--
Files, php://memory and php://temp read, write and seek alike
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }

foreach (['data.txt', 'php://memory', 'php://temp', 'php://temp/maxmemory:4'] as $name) {
    $f = fopen($name, 'w+');
    show(fwrite($f, "one\ntwo\r\nthree"), rewind($f), fgets($f), ftell($f), fwrite($f, 'TW'), fgetc($f), fgets($f, 2));
    show(fseek($f, -3, SEEK_END), fread($f, 3), fread($f, 1), feof($f), fseek($f, 2, SEEK_CUR), fwrite($f, '!?', 1));
    show(stream_get_contents($f, null, 0), ftruncate($f, 3), fstat($f)['size'], fclose($f), is_resource($f));
}
$f = fopen('data.txt', 'r');
show(fgetc($f), fseek($f, -9), fgetc($f), fclose($f));
try { fread($f, 1); } catch (TypeError $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
[14,true,"one\n",4,2,"o","\r"]
[0,"ree","",true,0,1]
["one\nTWo\r\nthree\u0000\u0000!",true,3,true,false]
[14,true,"one\n",4,2,"o","\r"]
[0,"ree","",true,0,1]
["one\nTWo\r\nthree\u0000\u0000!",true,3,true,false]
[14,true,"one\n",4,2,"o","\r"]
[0,"ree","",true,0,1]
["one\nTWo\r\nthree\u0000\u0000!",true,3,true,false]
[14,true,"one\n",4,2,"o","\r"]
[0,"ree","",true,0,1]
["one\nTWo\r\nthree\u0000\u0000!",true,3,true,false]
["o",-1,"n",true]
fread(): Argument #1 ($stream) must be an open stream resource
