--TEST--
proc_open connects pipes, files and sockets, and reports how the child ended
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }

file_put_contents('input', 'from a file');
$spec = [['file', 'input', 'r'], ['pipe', 'w'], ['redirect', 1], 5 => ['socket']];
$process = proc_open('cat; echo " $NAME" >&2; echo five >&5; exit 4', $spec, $pipes, null, ['NAME' => 'n']);
show(array_keys($pipes), stream_get_contents($pipes[1]), fgets($pipes[5]), proc_close($process), is_resource($pipes[1]));

$process = proc_open(['cat'], [['pipe', 'r'], ['pipe', 'w']], $pipes);
show(fwrite($pipes[0], "line\n"), fgets($pipes[1]), proc_get_status($process)['running'], proc_terminate($process, 9));
while (($status = proc_get_status($process))['running']) usleep(500);
show($status['command'], $status['signaled'], $status['termsig']);
show(fwrite($pipes[0], 'nobody reads'));
--EXPECTF--
[[1,5],"from a file n\n","five\n",4,false]
[5,"line\n",true,true]
["cat",true,9]

Notice: fwrite(): Write of 12 bytes failed with errno=32 Broken pipe in %s on line %d
[false]
