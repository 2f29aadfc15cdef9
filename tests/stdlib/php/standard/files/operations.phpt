--TEST--
Making, moving and removing files, and what stat then says
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }

umask(0);
show(mkdir('a/b/c', 0777, true), decoct(fileperms('a/b')), touch('a/f', 1000), decoct(fileperms('a/f')), filemtime('a/f'));
show(file_put_contents('a/f', ['x', 1]), filesize('a/f'), file_put_contents('a/f', 'y', FILE_APPEND | LOCK_EX), filesize('a/f'));
show(copy('a/f', 'g'), copy('g', 'g'), rename('g', 'a/b/g'), symlink('b/g', 'a/link'), readlink('a/link'));
show(filetype('a/link'), is_file('a/link'), chdir('a/b'), realpath('../link') === getcwd() . '/g', file_get_contents('g'));
show(chmod('g', 0600), decoct(stat('g')['mode']), unlink('g'), file_exists('../link'), is_link('../link'));
show(mkdir('c'), rmdir('..'), filesize('g'));
$name = stream_get_meta_data($temporary = tmpfile())['uri'];
show(is_file($name), fclose($temporary), file_exists($name), dirname(tempnam('.', 'p')) === getcwd());
--EXPECTF--
[true,"40777",true,"100666",1000]
[2,2,1,3]
[true,false,true,true,"b/g"]
["link",true,true,true,"x1y"]
[true,"100600",true,false,true]

Warning: mkdir(): File exists in %s on line %d

Warning: rmdir(..): Directory not empty in %s on line %d

Warning: filesize(): stat failed for g in %s on line %d
[false,false,false]
[true,true,false,true]
