--TEST--
The standard filters give the same however their input is divided
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }

function filtered(string $name, string $text, array $options = []): string {
    foreach ([1000, 1] as $size) {
        $stream = fopen('php://memory', 'w+');
        $filter = stream_filter_append($stream, $name, STREAM_FILTER_WRITE, $options);
        foreach (str_split($text, $size) as $piece) fwrite($stream, $piece);
        stream_filter_remove($filter);
        $results[] = stream_get_contents($stream, offset: 0);
    }
    return implode(' or ', array_unique($results));
}
show(filtered('string.rot13', 'aZ1é'), filtered('string.toupper', 'aZ1é'), filtered('string.tolower', 'aZ1É'));
show(filtered('convert.base64-encode', 'hello world, all of it', ['line-length' => 10]));
show(filtered('convert.base64-decode', "aG Vs\nbG8="), filtered('consumed', 'abc'));
show(filtered('convert.quoted-printable-encode', "a=b\t\r\nétlong", ['line-length' => 9]));
show(filtered('convert.quoted-printable-decode', "a=3Db=\r\nc=\nd=c3=A9"));
show(filtered('dechunk', "2\r\nab\r\n3;x=y\r\ncde\r\n0\r\nT: 1\r\n\r\n"), filtered('dechunk', 'xyz'));
show(file_get_contents('php://filter/read=string.toupper|convert.base64-encode/resource=data:,abcd'));
show(file_get_contents('php://filter/convert.base64-decode/resource=data:,===='));
show(stream_filter_prepend(STDIN, 'convert.nothing'), in_array('dechunk', stream_get_filters()));

// What has been read ahead goes through a new filter too.
$stream = fopen('data:,one%0Atwo%0A', 'r');
show(fgets($stream), (bool) stream_filter_append($stream, 'string.toupper'), fgets($stream));
--EXPECTF--
["nM1\u00e9","AZ1\u00e9","az1\u00c9"]
["aGVsbG8g\r\nd29ybGQs\r\nIGFsbCBv\r\nZiBpdA=="]
["hello","abc"]
["a=3Db=09\r\n=C3=A9tl=\r\nong"]
["a=bcd\u00e9"]
["abcde","xyz"]
["QUJDRA=="]

Warning: file_get_contents(): Stream filter (convert.base64-decode): invalid byte sequence in %s on line %d
[""]

Warning: stream_filter_prepend(): Unable to create or locate filter "convert.nothing" in %s on line %d
[false,true]
["one\n",true,"TWO\n"]
