--TEST--
A filter of the script's handles buckets, and is flushed when its stream is closed
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }

class Lines extends php_user_filter {
    private string $held = '';
    function onCreate(): bool { show($this->filtername, $this->params); return parent::onCreate(); }
    function onClose(): void { parent::onClose(); echo "closed\n"; }
    function filter($in, $out, &$consumed, bool $closing): int {
        while ($bucket = stream_bucket_make_writeable($in)) {
            $this->held .= $bucket->data;
            $consumed += $bucket->dataLength;
        }
        if ($consumed === 3) show(@fclose($this->stream));
        if (!$closing) return PSFS_FEED_ME;
        $bucket = stream_bucket_new($this->stream, 'replaced');
        $bucket->data = "$this->held\n";
        stream_bucket_append($out, $bucket);
        stream_bucket_prepend($out, stream_bucket_new($this->stream, '> '));
        return PSFS_PASS_ON;
    }
}
show(stream_filter_register('lines.*', 'Lines'), stream_filter_register('lines.*', 'Lines'));
$output = fopen('php://output', 'w');
stream_filter_append($output, 'lines.all', STREAM_FILTER_WRITE, [1]);
stream_filter_append($output, 'string.toupper');
show(fwrite($output, 'one '), fwrite($output, 'two'));
fclose($output);

class Base extends php_user_filter {
    function filter($in, $out, &$consumed, bool $closing): int { return parent::filter($in, $out, $consumed, $closing); }
}
stream_filter_register('base', 'Base');
stream_filter_register('missing', 'Missing');
show(file_get_contents('php://filter/base/resource=data:,a'), stream_filter_append(STDIN, 'missing'));
--EXPECTF--
[true,false]
["lines.all",[1]]
[false]
[4,3]
> ONE TWO
closed

Warning: file_get_contents(): Unprocessed filter buckets remaining on input brigade in %s on line %d

Warning: stream_filter_append(): User-filter "missing" requires class "Missing", but that class is not defined in %s on line %d

Warning: stream_filter_append(): Unable to create or locate filter "missing" in %s on line %d
["",false]
