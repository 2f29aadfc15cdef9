--TEST--
fileinfo names the kind of a string, a file and a stream
--FILE--
<?php
function show(...$values) {
    array_walk_recursive($values, function (&$v) { if (is_string($v) && !preg_match('//u', $v) || is_string($v) && str_contains($v, "\0")) $v = 'x' . bin2hex($v); });
    echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE), "\n";
}
function attempt(Closure $work) { try { show($work()); } catch (Throwable $e) { echo $e::class, ': ', $e->getMessage(), "\n"; } }
set_error_handler(function ($level, $message) { echo "$level: $message\n"; });
$image = "GIF89a\1\0\1\0\0\0\0;";
$info = finfo_open(FILEINFO_MIME_TYPE);
show(finfo_buffer($info, $image), finfo_buffer($info, "plain words\n", FILEINFO_MIME), finfo_file($info, __DIR__), finfo_file($info, __FILE__));
show(finfo_set_flags($info, FILEINFO_MIME_ENCODING), $info->buffer("Grüße\n"), $info->set_flags(FILEINFO_MIME_TYPE), $info->file('data:,%25PDF-1.4'));
$stream = fopen('php://memory', 'w+');
fwrite($stream, $image);
show(mime_content_type($stream), ftell($stream), mime_content_type(__FILE__), finfo_close($info));
$rules = tempnam(sys_get_temp_dir(), 'magic');
file_put_contents($rules, "0 string MINE Our own format\n");
show((new finfo(FILEINFO_NONE, $rules))->buffer("MINE\0\1\2"));
unlink($rules);
attempt(fn() => new finfo(FILEINFO_NONE, '/no/such/file'));
attempt(fn() => (new ReflectionClass('finfo'))->newInstanceWithoutConstructor()->buffer('a'));
attempt(fn() => mime_content_type(1));
--EXPECT--
["image/gif","text/plain; charset=us-ascii","directory","text/x-php"]
[true,"utf-8",true,"application/pdf"]
8192: Function finfo_close() is deprecated since 8.5, as finfo objects are freed automatically
["image/gif",14,"text/x-php",true]
["Our own format"]
Exception: finfo::__construct(/no/such/file): Failed to open stream: No such file or directory
Error: Invalid finfo object
TypeError: mime_content_type(): Argument #1 ($filename) must be of type resource|string, int given
