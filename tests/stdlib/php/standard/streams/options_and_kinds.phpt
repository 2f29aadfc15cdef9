--TEST--
A stream's options and kind, and the older socket_ names
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
[$near, $far] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
show(@socket_set_timeout($near, 0, 1000), fread($near, 1), socket_get_status($near)['timed_out'], socket_get_status($near)['blocked']);
show(socket_set_blocking($near, false), socket_get_status($near)['blocked'], stream_isatty($near));
show(stream_set_chunk_size($far, 4), stream_set_chunk_size($far, 8));
$file = fopen(__FILE__, 'r');
show(stream_set_read_buffer($file, 0), fread($file, 5), stream_get_meta_data($file)['unread_bytes'], stream_set_write_buffer($file, 0));
show(stream_is_local($file), stream_is_local('/any/path'), stream_is_local('http://127.0.0.1/'));
show(array_intersect(['php', 'file', 'none'], stream_get_wrappers()), gethostname() === php_uname('n'));

$context = stream_context_create();
show(stream_context_set_options($context, ['http' => ['method' => 'PUT']]), stream_context_set_params($context, ['options' => ['socket' => ['backlog' => 3]]]));
show(stream_context_get_options($context));
--EXPECT--
[true,false,true,true]
[true,false,false]
[8192,4]
[0,"<?php",0,-1]
[true,true,false]
[["php","file"],true]
[true,true]
[{"http":{"method":"PUT"},"socket":{"backlog":3}}]
