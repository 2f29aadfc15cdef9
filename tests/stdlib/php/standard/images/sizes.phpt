--TEST--
getimagesize() reads each format's header, and survives any part of one
--FILE--
<?php
function show(Closure $work): void {
    try {
        echo json_encode($work(), JSON_UNESCAPED_SLASHES), "\n";
    } catch (Throwable $error) {
        echo $error::class, ": ", $error->getMessage(), "\n";
    }
}
set_error_handler(fn ($level, $message) => print "$message\n");
$code_stream = "\xff\x4f\xff\x51" . pack('nnN8n', 41, 0, 5, 7, 0, 0, 5, 7, 0, 0, 1) . "\7\1\1";
$images = [
    "GIF89a\5\0\7\0\x87\0\0",
    "\x89PNG\r\n\x1a\n\0\0\0\rIHDR" . pack('NNC', 5, 7, 4),
    "\xff\xd8\xff\xe1\0\4ab\xff\xc0\0\x0b\x08\0\7\0\5\1abc\xff\xd9",
    'FWS12345' . "\x78\0\5\x5f\0\0\x0f\xa0" . str_repeat("\0", 24),
    '8BPS' . str_repeat("\0", 10) . pack('NN', 7, 5),
    'BM' . str_repeat("\0", 12) . pack('VVlvv', 40, 5, -7, 1, 24),
    "II*\0" . pack('Vv', 8, 2) . pack('vvVV', 0x100, 3, 1, 5) . pack('vvVVV', 0x101, 4, 1, 7, 0),
    $code_stream,
    "\0\0\0\x0cjP  \r\n\x87\n" . pack('N', 8 + strlen($code_stream)) . "jp2c$code_stream",
    "FORM\0\0\0\0ILBMBMHD" . pack('NnnNC', 20, 5, 7, 0, 4),
    "\0\0\5\7" . str_repeat("\0", 8),
    "#define a_width 5\n#define a_height 7\n",
    "\0\0\1\0\1\0\5\0\0\0\1\0\x08\0" . str_repeat("\0", 8),
    "RIFF1234WEBPVP8X12341234\4\0\0\6\0\0",
    '<?xml version="1.0"?><!-- note --><svg width="5cm" height="7"/>',
];
foreach ($images as $image) {
    $size = getimagesize('data:;base64,' . base64_encode($image), $segments);
    show(fn () => [implode('|', $size), $segments, image_type_to_extension($size[2]), image_type_to_mime_type($size[2])]);
}
show(fn () => [getimagesizefromstring('ab'), getimagesizefromstring('not an image at all')]);
set_error_handler(fn () => true);
foreach ($images as $image) {
    for ($at = 0; $at < strlen($image); $at++) {
        getimagesizefromstring(substr($image, 0, $at), $segments);
        getimagesizefromstring(substr_replace($image, "\xff", $at, 1), $segments);
    }
}
echo "done\n";
--EXPECT--
["5|7|1|width=\"5\" height=\"7\"|8|3|image/gif|px|px",[],".gif","image/gif"]
["5|7|3|width=\"5\" height=\"7\"|4|image/png|px|px",[],".png","image/png"]
["5|7|2|width=\"5\" height=\"7\"|8|1|image/jpeg|px|px",{"APP1":"ab"},".jpeg","image/jpeg"]
["550|400|4|width=\"550\" height=\"400\"|application/x-shockwave-flash|px|px",[],".swf","application/x-shockwave-flash"]
["5|7|5|width=\"5\" height=\"7\"|image/psd|px|px",[],".psd","image/psd"]
["5|7|6|width=\"5\" height=\"7\"|24|image/bmp|px|px",[],".bmp","image/bmp"]
["5|7|7|width=\"5\" height=\"7\"|image/tiff|px|px",[],".tiff","image/tiff"]
["5|7|9|width=\"5\" height=\"7\"|8|1|application/octet-stream|px|px",[],".jpc","application/octet-stream"]
["5|7|10|width=\"5\" height=\"7\"|8|1|image/jp2|px|px",[],".jp2","image/jp2"]
["5|7|14|width=\"5\" height=\"7\"|4|image/iff|px|px",[],".iff","image/iff"]
["5|7|15|width=\"5\" height=\"7\"|image/vnd.wap.wbmp|px|px",[],".bmp","image/vnd.wap.wbmp"]
["5|7|16|width=\"5\" height=\"7\"|image/xbm|px|px",[],".xbm","image/xbm"]
["5|256|17|width=\"5\" height=\"256\"|8|image/vnd.microsoft.icon|px|px",[],".ico","image/vnd.microsoft.icon"]
["5|7|18|width=\"5\" height=\"7\"|8|image/webp|px|px",[],".webp","image/webp"]
["5|7|21|image/svg+xml|cm|px",[],".svg","image/svg+xml"]
getimagesizefromstring(): Error reading from ab!
[false,false]
done
