--TEST--
data: URLs, php://output and the standard streams
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }

show(file_get_contents('data:,a%20b'), stream_get_meta_data(fopen('data://text/plain;charset=x;base64,YQ==', 'r')));
show(file_get_contents('data:text,a'));
ob_start();
fprintf(fopen('php://output', 'w'), '%05.1f', 2.5);
fwrite(STDOUT, "past the buffer\n");
show(ob_get_clean());
echo 'in ';
fwrite(STDOUT, 'the ');
file_put_contents('php://stdout', 'right ');
echo "order\n";
show((int) STDIN, (int) STDERR, fgets(STDIN), feof(STDIN));
--EXPECTF--
["a b",{"mediatype":"text/plain","charset":"x","base64":true,"wrapper_type":"RFC2397","stream_type":"RFC2397","mode":"r","unread_bytes":0,"seekable":true,"uri":"data://text/plain;charset=x;base64,YQ=="}]

Warning: file_get_contents(data:text,a): Failed to open stream: rfc2397: illegal media type in %s on line %d
[false]
past the buffer
["002.5"]
in the right order
[1,3,false,true]
