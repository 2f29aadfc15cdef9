<?php
enum Suit { case Hearts; }

class Typed {
    public int $a = 0;
    protected readonly ?Typed $b;
    private array|string $c = [];
}

#[AllowDynamicProperties]
class Waking {
    public function __wakeup(): void { $this->a = null; }
    public function __destruct() { $this->b = [$this->c ?? null]; }
}

class Custom {
    public array $a = [];
    public function __serialize(): array { return $this->a; }
    public function __unserialize(array $data): void { $this->a = array_reverse($data); }
}

class Nested implements Serializable {
    public mixed $a = null;
    public function serialize(): string { return serialize($this->a); }
    public function unserialize(string $data): void { $this->a = unserialize($data); }
}

return function (string $input): void {
    try {
        $value = unserialize($input);
        var_dump($value);
        unserialize(serialize($value), ['allowed_classes' => ['Typed'], 'max_depth' => 4]);
        // Made-up state must not break an object's own methods.
        if (is_iterable($value)) foreach ($value as $item);
        if ($value instanceof DateTimeInterface || $value instanceof DateInterval) $value->format('c %a');
        if ($value instanceof Stringable) echo $value;
        if (is_object($value)) $value = clone $value;
    } catch (Throwable) {
    }
    unset($value, $item);
    gc_collect_cycles();
};
