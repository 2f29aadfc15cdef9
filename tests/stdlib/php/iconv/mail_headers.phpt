--TEST--
iconv writes and reads encoded words
--FILE--
<?php
function show(...$values) {
    array_walk_recursive($values, function (&$v) { if (is_string($v) && !preg_match('//u', $v) || is_string($v) && str_contains($v, "\0")) $v = 'x' . bin2hex($v); });
    echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE), "\n";
}
set_error_handler(function ($level, $message) { echo "$level: $message\n"; });
foreach (['B', 'Q'] as $scheme) {
    show($header = iconv_mime_encode('Subject', str_repeat('Grüße 日本 ', 6), ['scheme' => $scheme, 'line-length' => 60]), iconv_mime_decode($header));
}
show(iconv_mime_encode('Subject', 'a', ['line-length' => 5]));
show(iconv_mime_decode_headers("To: a\r\nTo: =?latin1?Q?=E9_b?=\r\nX: one\r\n two\r\n\r\nBody: no"));
foreach ([0, ICONV_MIME_DECODE_STRICT, ICONV_MIME_DECODE_CONTINUE_ON_ERROR] as $mode) show(iconv_mime_decode('a=?utf-8?q?b?= =?none?q?c?= d', $mode));
--EXPECT--
["Subject: =?UTF-8?B?R3LDvMOfZSDml6XmnKwgR3LDvMOfZSA=?=\r\n =?UTF-8?B?5pel5pysIEdyw7zDn2Ug5pel5pysIEdyw7zDn2U=?=\r\n =?UTF-8?B?IOaXpeacrCBHcsO8w59lIOaXpeacrCBHcsO8w58=?=\r\n =?UTF-8?B?ZSDml6XmnKwg?=","Subject: Grüße 日本 Grüße 日本 Grüße 日本 Grüße 日本 Grüße 日本 Grüße 日本 "]
["Subject: =?UTF-8?Q?Gr=C3=BC=C3=9Fe=20=E6=97=A5=E6=9C=AC=20?=\r\n =?UTF-8?Q?Gr=C3=BC=C3=9Fe=20=E6=97=A5=E6=9C=AC=20Gr=C3=BC?=\r\n =?UTF-8?Q?=C3=9Fe=20=E6=97=A5=E6=9C=AC=20Gr=C3=BC=C3=9Fe?=\r\n =?UTF-8?Q?=20=E6=97=A5=E6=9C=AC=20Gr=C3=BC=C3=9Fe=20?=\r\n =?UTF-8?Q?=E6=97=A5=E6=9C=AC=20Gr=C3=BC=C3=9Fe=20?=\r\n =?UTF-8?Q?=E6=97=A5=E6=9C=AC=20?=","Subject: Grüße 日本 Grüße 日本 Grüße 日本 Grüße 日本 Grüße 日本 Grüße 日本 "]
2: iconv_mime_encode(): Buffer length exceeded
[false]
[{"To":["a","é b"],"X":"one two"}]
2: iconv_mime_decode(): Wrong encoding, conversion from "???" to "UTF-8" is not allowed
[false]
2: iconv_mime_decode(): Wrong encoding, conversion from "???" to "UTF-8" is not allowed
[false]
["ab=?none?q?c?= d"]
