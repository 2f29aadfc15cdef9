--TEST--
Listing a folder by handle, by scandir and by pattern
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }

mkdir('top/sub', recursive: true);
chdir('top');
foreach (['b.txt', 'a.txt', '.dot', 'sub/c.txt', 'x[1]'] as $name) touch($name);
$folder = opendir('.');
for ($names = []; ($name = readdir($folder)) !== false;) $names[] = $name;
sort($names);
rewinddir($folder);
show($names === scandir('.'), scandir('.', SCANDIR_SORT_DESCENDING), is_string(readdir($folder)));
closedir($folder);
show(glob('*'), glob('*/*.txt'), glob('*/'), glob('.*'), glob('x\[1]'), glob('sub/../a.*'), glob('none*'));
show(glob('{b,a,{z,sub/c}}.txt', GLOB_BRACE), glob('*', GLOB_ONLYDIR | GLOB_MARK), glob('none*', GLOB_NOCHECK));
--EXPECT--
[true,["x[1]","sub","b.txt","a.txt",".dot","..","."],true]
[["a.txt","b.txt","sub","x[1]"],["sub/c.txt"],["sub/"],[".","..",".dot"],["x[1]"],["sub/../a.txt"],[]]
[["b.txt","a.txt","sub/c.txt"],["sub/"],["none*"]]
