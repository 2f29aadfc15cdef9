<?php
declare(strict_types=1);

/** The rules of one grammar file, whose format README.md gives. */
final class Grammar
{
    /** @var array<string, list<string>> productions by header, such as "stmt" or "stmt wild" */
    public array $rules = [];
    public readonly string $name;
    public int $definitions = 0;

    public function __construct(string $path)
    {
        $this->name = basename($path, '.grammar');
        $header = '';
        foreach (explode("\n", preg_replace('/\n +/', ' ', file_get_contents($path))) as $line) {
            if (str_starts_with($line, '== define ')) {
                [$header, $this->definitions] = ['define', (int) substr($line, strlen('== define '))];
            } elseif (str_starts_with($line, '== ')) {
                $header = substr($line, strlen('== '));
            } elseif ($line !== '' && !str_starts_with($line, '//')) {
                $this->rules[$header][] = $line;
            }
        }
    }
}
