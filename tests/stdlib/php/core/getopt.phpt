--TEST--
getopt() reads short, long, repeated and optional options
--FILE--
<?php
$_SERVER['argv'] = ['x', '-vv', '-fone', '-f', 'two', '-f=3', '-o', '-z', '--name=n', '--size', '4', '--flag', '-1', '--', '-v'];
echo json_encode(getopt('vf:o::1', ['name:', 'size:', 'flag::'], $rest)), $rest, "\n";
$_SERVER['argv'] = ['x', 'word', '-v'];
echo json_encode(getopt('v', [], $rest)), $rest;
--EXPECT--
{"v":[false,false],"f":["one","two","3"],"o":false,"name":"n","size":"4","flag":false,"1":false}14
[]1
