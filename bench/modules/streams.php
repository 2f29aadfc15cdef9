<?php
require __DIR__ . '/timing.php';

final class Text
{
    public static string $text;
    /** @var resource|null */
    public $context;
    private int $offset = 0;

    public function stream_open(): bool { return true; }
    public function stream_stat(): array { return []; }
    public function stream_eof(): bool { return $this->offset >= strlen(self::$text); }
    public function stream_write(string $bytes): int { return strlen($bytes); }
    public function stream_read(int $count): string
    {
        return substr(self::$text, ($this->offset += $count) - $count, $count);
    }
}

final class Pass extends php_user_filter
{
    public function filter($in, $out, &$consumed, bool $closing): int
    {
        while ($bucket = stream_bucket_make_writeable($in)) {
            $consumed += $bucket->dataLength;
            stream_bucket_append($out, $bucket);
        }
        return PSFS_PASS_ON;
    }
}

stream_wrapper_register('text', Text::class);
stream_filter_register('pass', Pass::class);
$large = str_repeat("a line of ordinary length, with an end\n", 100_000);

function write_through(string $filter, string $piece, int $times): void
{
    $stream = fopen('php://memory', 'w');
    stream_filter_append($stream, $filter, STREAM_FILTER_WRITE);
    for ($i = 0; $i < $times; $i++) fwrite($stream, $piece);
}

time_case('wrapper-small', function (): void {
    Text::$text = 'small';
    for ($i = 0; $i < 200_000; $i++) file_get_contents('text://a');
});
time_case('wrapper-lines', function () use ($large): void {
    Text::$text = $large;
    for ($i = 0; $i < 20; $i++) {
        for ($stream = fopen('text://a', 'r+'); ($line = fgets($stream)) !== false;);
    }
});
time_case('user-filter', fn() => write_through('pass', 'small', 500_000));
time_case('toupper-small', fn() => write_through('string.toupper', 'small', 2_000_000));
time_case('base64-large', function () use ($large): void {
    for ($i = 0; $i < 4; $i++) write_through('convert.base64-decode', base64_encode($large), 4);
    for ($i = 0; $i < 4; $i++) write_through('convert.base64-encode', $large, 4);
});
time_case('quoted-printable-large', fn() => write_through('convert.quoted-printable-encode', $large, 12));
