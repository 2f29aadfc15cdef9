--TEST--
A file's status, and the calls that move its contents
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
$file = fopen('data.txt', 'w+');
show(fputs($file, "12 apples\nrest\nlost", 15), fflush($file), fsync($file), fdatasync($file), @fsync(fopen('php://memory', 'w')));
rewind($file);
show(fscanf($file, '%d %s'), fpassthru($file), fscanf($file, '%d'), readfile('data.txt'));
fclose($file);

touch('data.txt', 2000, 1000);
show(symlink('data.txt', 'soft'), link('data.txt', 'hard'), chmod('data.txt', 0644));
$status = stat('data.txt');
show(fileatime('data.txt'), filemtime('data.txt'), filectime('data.txt') === $status['ctime'], $status['nlink']);
show(fileinode('hard') === $status['ino'], fileowner('hard') === $status['uid'], filegroup('hard') === $status['gid']);
show(lstat('soft')['size'], stat('soft')['size'], decoct(lstat('soft')['mode'] & 0170000));
foreach (['data.txt', '.', 'missing'] as $path) show(is_dir($path), is_readable($path), is_writable($path), is_writeable($path));
show(is_executable('data.txt'), chmod('data.txt', 0755), is_executable('data.txt'));
show(disk_free_space('.') > 0, disk_total_space('.') > disk_free_space('.'), @disk_free_space('missing'), @disk_total_space('missing'));
set_include_path('/missing:' . getcwd());
show(stream_resolve_include_path('data.txt') === realpath('data.txt'), stream_resolve_include_path('missing'));
array_map(unlink(...), ['data.txt', 'soft', 'hard']);
--EXPECT--
[15,true,true,true,false]
rest
12 apples
rest
[[12,"apples"],5,false,15]
[true,true,true]
[1000,2000,true,2]
[true,true,true]
[8,15,"120000"]
[false,true,true,true]
[true,true,true,true]
[false,false,false,false]
[false,true,true]
[true,true,false,false]
[true,false]
