--TEST--
gzip files, compress.zlib:// and the filters
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }
mkdir($folder = "/tmp/minphp-" . bin2hex(random_bytes(6)));
chdir($folder);
register_shutdown_function(fn() => exec("rm -r $folder"));

$file = gzopen('a.gz', 'w9');
show(gzwrite($file, "one\n"), gzseek($file, 6), gzputs($file, "two\n"), gztell($file), gzrewind($file), gzclose($file));
// One that is only dropped is whole too, and adds a second member.
fwrite(fopen('compress.zlib://a.gz', 'a'), "three\n");
$file = gzopen('a.gz', 'r');
show(gzgetc($file), gzgets($file), gzseek($file, 8), gzread($file, 8), gzeof($file), gzread($file, 1), gzeof($file));
show(gzrewind($file), gzseek($file, 10), gzpassthru($file), count(gzfile('a.gz')));
file_put_contents('plain', "not compressed\n");
show(readgzfile('plain'), gzopen('a.gz', 'r+'));

$text = str_repeat(implode(' ', range(1, 999)), 99);
file_put_contents('php://filter/zlib.deflate/resource=raw', $text);
show(gzinflate(file_get_contents('raw')) === $text, file_get_contents('php://filter/zlib.inflate/resource=raw') === $text);
show(file_get_contents('php://filter/zlib.inflate/resource=plain'));
--EXPECTF--
[4,0,4,10,false,true]
["o","ne\n",0,"o\nthree\n",false,"",true]
three
[true,0,6,3]
not compressed

Warning: gzopen(): Cannot open a zlib stream for reading and writing at the same time! in %s on line %d
[15,false]
[true,true]

Notice: file_get_contents(): zlib: data error in %s on line %d
[""]
