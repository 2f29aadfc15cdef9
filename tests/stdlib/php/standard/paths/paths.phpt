--TEST--
The parts of a path
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }

foreach (['', '/', 'a', '/a/', 'a//b.tar.gz//', '.hidden', '/x/y.'] as $path) {
    show(basename($path, '.gz'), dirname($path), dirname($path, 2), pathinfo($path), pathinfo($path, PATHINFO_EXTENSION));
}
show(fnmatch('*.p[h]p', 'a.php'), fnmatch('*', 'a/b', FNM_PATHNAME), fnmatch('A', 'a', FNM_CASEFOLD));
--EXPECT--
["","","",{"basename":"","filename":""},""]
["","/","/",{"dirname":"/","basename":"","filename":""},""]
["a",".",".",{"dirname":".","basename":"a","filename":"a"},""]
["a","/","/",{"dirname":"/","basename":"a","filename":"a"},""]
["b.tar","a",".",{"dirname":"a","basename":"b.tar.gz","extension":"gz","filename":"b.tar"},"gz"]
[".hidden",".",".",{"dirname":".","basename":".hidden","extension":"hidden","filename":""},"hidden"]
["y.","/x","/",{"dirname":"/x","basename":"y.","extension":"","filename":"y"},""]
[true,false,true]
