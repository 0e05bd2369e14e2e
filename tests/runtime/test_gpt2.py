"""examples/gpt2.py: distilgpt2 against transformers, and the command on a tiny model."""

import json
import re
import shutil

import numpy as np
import pytest
from toolchain import example

import lmmc

pytestmark = pytest.mark.peers
PROMPT = "The history of numerical computing begins"
COUNTING = "one, two, three, four,"
FORMATS = ["float32", "bfloat16", "int8", "int4", "fp8", "fp4"]


@pytest.fixture(scope="module")
def folder():
    gpt2 = example("gpt2")
    return gpt2.locate(gpt2.MODEL)


@pytest.fixture(scope="module")
def model(folder):
    return example("gpt2").GPT2(str(folder))


@pytest.fixture(scope="module")
def reference(folder):
    from transformers import GPT2LMHeadModel

    return GPT2LMHeadModel.from_pretrained(folder).requires_grad_(False)


@pytest.fixture(scope="module")
def text_tokens(model):
    return model.tokenizer.encode(example("gpt2_formats").built_in_text()).ids


def test_logits_match_transformers(model, reference, text_tokens, torch):
    tokens = text_tokens[:100]
    expected = reference(torch.tensor([tokens])).logits[0].numpy()
    cache = model.new_cache(100)
    for start, end in [(0, 70), (70, 71), (71, 75), (75, 99), (99, 100)]:
        logits = model.logits(model.forward(tokens[start:end], cache, start))
        np.testing.assert_allclose(logits.numpy(), expected[start:end], rtol=0, atol=1e-3)


def test_64_greedy_tokens_match_transformers(model, reference, torch):
    prompt = model.encode(PROMPT)
    expected = reference.generate(torch.tensor([prompt]), max_new_tokens=64, do_sample=False)
    assert len(expected[0]) == len(prompt) + 64
    assert prompt + list(model.generate(prompt, 64)) == expected[0].tolist()


def test_perplexity_matches_transformers(model, reference, text_tokens, torch):
    tokens = torch.tensor([text_tokens[:50]])
    expected = reference(tokens, labels=tokens).loss.exp().item()
    assert example("gpt2_formats").perplexity(model, text_tokens[:50]) == pytest.approx(
        expected, 1e-4
    )


def test_int8_perplexity_is_within_2_percent(model, folder, text_tokens):
    perplexity, tokens = example("gpt2_formats").perplexity, text_tokens[:2049]
    quantized = example("gpt2").GPT2(str(folder), "int8")
    assert perplexity(quantized, tokens) == pytest.approx(perplexity(model, tokens), 0.02)


def test_characters_stream_whole(model):
    text = "naïve 東京 🦜!"
    tokens = model.encode(text)
    assert any("\N{REPLACEMENT CHARACTER}" in model.tokenizer.decode([token]) for token in tokens)
    assert "".join(model.text_of(tokens)) == text


@pytest.fixture(scope="module")
def tiny(folder, tmp_path_factory, torch):
    """Random weights, with a context of 16 and a width that no group of 32 divides."""
    from transformers import GPT2Config, GPT2LMHeadModel

    path = tmp_path_factory.mktemp("tiny")
    torch.manual_seed(0)
    config = GPT2Config(n_positions=16, n_embd=24, n_layer=2, n_head=3)
    GPT2LMHeadModel(config).save_pretrained(path)
    shutil.copy(folder / "tokenizer.json", path)
    return path


@pytest.fixture
def command(monkeypatch, capsys):
    def run(name, *arguments):
        monkeypatch.setattr("sys.argv", [name, *map(str, arguments)])
        example(name).main()
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_streams(format, folder, command):
    options = "--model", folder, "--format", format, "--tokens", 2, "--temperature", 0
    assert re.fullmatch(r"one, two, three, four, five\S+\n", command("gpt2", COUNTING, *options))


def test_a_seed_repeats_a_sample(tiny, command):
    first, again, other = (command("gpt2", "Hi", "--model", tiny, "--seed", n) for n in (1, 1, 2))
    assert first == again != other


def test_generation_stops_at_the_end_of_the_context(tiny):
    assert len(list(example("gpt2").GPT2(str(tiny)).generate([1] * 10, 100))) == 6


@pytest.mark.parametrize("words", [0, 16])
def test_a_prompt_must_fit(words, tiny, command):
    with pytest.raises(SystemExit, match=f"has {words} tokens, and must have 1 to 15"):
        command("gpt2", " word" * words, "--model", tiny)


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "tokenizer.json"])
def test_a_missing_or_damaged_file(name, tiny, tmp_path, command):
    path = shutil.copytree(tiny, tmp_path / "model")
    (path / name).write_bytes((tiny / name).read_bytes()[:100])
    with pytest.raises(SystemExit, match="does not hold a GPT-2"):
        command("gpt2", "Hi", "--model", path)
    (path / name).unlink()
    with pytest.raises(SystemExit, match=f"lacks {name}"):
        command("gpt2", "Hi", "--model", path)


def test_a_folder_of_something_else(tiny, tmp_path, command):
    with pytest.raises(SystemExit, match="is no folder"):
        command("gpt2", "Hi", "--model", tmp_path / "absent")
    path = shutil.copytree(tiny, tmp_path / "model")
    lmmc.save({"wte.weight": lmmc.ones(50257, 24)}, path / "model.safetensors")
    with pytest.raises(SystemExit, match="lacks 'wpe.weight'"):
        command("gpt2", "Hi", "--model", path)


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("model_type", "bert"),
        ("activation_function", "relu"),
        ("scale_attn_weights", False),
        ("scale_attn_by_inverse_layer_idx", True),
        ("tie_word_embeddings", False),
    ],
)
def test_another_architecture_is_refused(setting, value, tiny, tmp_path, command):
    config = shutil.copytree(tiny, tmp_path / "model") / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {setting: value}))
    with pytest.raises(SystemExit, match=f"its {setting} is {value}"):
        command("gpt2", "Hi", "--model", config.parent)


def test_a_tokenizer_saved_after_training_keeps_the_prompt(model, tiny, tmp_path):
    from tokenizers import Tokenizer

    path = shutil.copytree(tiny, tmp_path / "model")
    tokenizer = Tokenizer.from_file(str(path / "tokenizer.json"))
    tokenizer.enable_truncation(4)
    tokenizer.enable_padding(length=4)
    tokenizer.save(str(path / "tokenizer.json"))
    trained = example("gpt2").GPT2(str(path))
    for prompt in "Hi", COUNTING:
        assert trained.encode(prompt) == model.encode(prompt)


def test_a_half_checkpoint_is_quantized_without_more_rounding(tiny, tmp_path):
    path = shutil.copytree(tiny, tmp_path / "model")
    stored, logits = lmmc.load(path / "model.safetensors"), []
    for dtype in lmmc.bfloat16, lmmc.float32:
        rounded = {name: tensor.bfloat16().to(dtype) for name, tensor in stored.items()}
        lmmc.save(rounded, path / "model.safetensors")
        model = example("gpt2").GPT2(str(path), "int8")
        logits.append(model.logits(model.forward([1, 2], model.new_cache(2))))
    lmmc.testing.assert_close(*logits)


def test_a_tiny_temperature_takes_the_likeliest():
    assert example("gpt2").choose(lmmc.arange(50.0), 1e-60) == 49


def test_the_table_has_a_row_for_each_format(tiny, tmp_path, command):
    (tmp_path / "text").write_text("Some text of the user's own. " * 5)
    table = command("gpt2_formats", "--model", tiny, "--text", tmp_path / "text")
    assert [line.split()[1] for line in table.splitlines()[2:]] == FORMATS
