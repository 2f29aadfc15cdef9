--TEST--
Mail headers, query strings and output are converted
--FILE--
<?php
function show(...$values) {
    array_walk_recursive($values, function (&$v) { if (is_string($v) && !preg_match('//u', $v) || is_string($v) && str_contains($v, "\0")) $v = 'x' . bin2hex($v); });
    echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE), "\n";
}
set_error_handler(function ($level, $message) { echo "$level: $message\n"; });
mb_http_output('UTF-16BE');
show(mb_output_handler('é', PHP_OUTPUT_HANDLER_START | PHP_OUTPUT_HANDLER_FINAL));
foreach (['plain words', str_repeat('many plain words ', 6), 'Subject: Grüße ' . str_repeat('日本語 ', 12)] as $text) {
    foreach ([['UTF-8', 'B'], ['ISO-2022-JP', 'Q']] as [$charset, $scheme]) {
        show($header = mb_encode_mimeheader($text, $charset, $scheme, "\n", 4), mb_decode_mimeheader($header));
    }
}
show(mb_decode_mimeheader("=?latin1?q?a_=E9?=\r\n =?utf-8?b?w6k?= b =?none?q?c?="));
ini_set('input_encoding', 'ISO-8859-1');
show(mb_parse_str('a[]=%E9&%E9=2', $result), $result, mb_http_input(), mb_http_input('L'), mb_http_input('G'));
show(mb_get_info(), mb_get_info('language'), mb_get_info('other'));
--EXPECT--
["x00e9"]
["plain words","plain words"]
["plain words","plain words"]
["many plain words many plain words many plain words many plain words\n many plain words many plain words","many plain words many plain words many plain words many plain words many plain words many plain words"]
["many plain words many plain words many plain words many plain words\n many plain words many plain words","many plain words many plain words many plain words many plain words many plain words many plain words"]
["Subject: =?UTF-8?B?R3LDvMOfZSDml6XmnKzoqp4g5pel5pys6KqeIOaXpeacrA==?=\n =?UTF-8?B?6KqeIOaXpeacrOiqniDml6XmnKzoqp4g5pel5pys6KqeIOaXpeacrOiqniA=?=\n =?UTF-8?B?5pel5pys6KqeIOaXpeacrOiqniDml6XmnKzoqp4g5pel5pys6KqeIOaXpQ==?=\n =?UTF-8?B?5pys6KqeIA==?=","Subject: Grüße 日本語 日本語 日本語 日本語 日本語 日本語 日本語 日本語 日本語 日本語 日本語 日本語 "]
["Subject: =?ISO-2022-JP?Q?Gr=3F=3Fe=20=1B=24BF=7CK=5C=38l=1B=28B=20?=\n =?ISO-2022-JP?Q?=1B=24BF=7CK=5C=38l=1B=28B=20=1B=24BF=7CK=5C=38l=1B=28B?=\n =?ISO-2022-JP?Q?=20=1B=24BF=7CK=5C=38l=1B=28B=20=1B=24BF=7CK=5C=1B=28B?=\n =?ISO-2022-JP?Q?=1B=24B=38l=1B=28B=20=1B=24BF=7CK=5C=38l=1B=28B=20?=\n =?ISO-2022-JP?Q?=1B=24BF=7CK=5C=38l=1B=28B=20=1B=24BF=7CK=5C=38l=1B=28B?=\n =?ISO-2022-JP?Q?=20=1B=24BF=7CK=5C=38l=1B=28B=20=1B=24BF=7CK=5C=1B=28B?=\n =?ISO-2022-JP?Q?=1B=24B=38l=1B=28B=20=1B=24BF=7CK=5C=38l=1B=28B=20?=\n =?ISO-2022-JP?Q?=1B=24BF=7CK=5C=38l=1B=28B=20?=","Subject: Gr??e 日本語 日本語 日本語 日本語 日本語 日本語 日本語 日本語 日本語 日本語 日本語 日本語 "]
["a éé b =?none?q?c?="]
[true,{"a":["é"],"é":"2"},"ISO-8859-1","ISO-8859-1",false]
2: mb_get_info(): argument #1 ($type) must be a valid type
[{"internal_encoding":"UTF-8","http_input":"ISO-8859-1","http_output":"UTF-16BE","http_output_conv_mimetypes":"^(text/|application/xhtml\\+xml)","mail_charset":"UTF-8","mail_header_encoding":"BASE64","mail_body_encoding":"BASE64","illegal_chars":0,"encoding_translation":"Off","language":"neutral","detect_order":["ASCII","UTF-8"],"substitute_character":63,"strict_detection":"Off"},"neutral",false]
