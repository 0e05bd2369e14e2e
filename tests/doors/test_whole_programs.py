"""C programs that need no Python, on files that others wrote and on real models."""

import os
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from toolchain import build_program, example, run

import lmmc
import lmmc.nn.functional as F

PROGRAMS, EXAMPLES = Path(__file__).with_name("programs"), Path(__file__).parents[2] / "examples/c"
DTYPES = "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8".split()


@pytest.fixture(scope="module")
def convert(tmp_path_factory):
    return build_program(PROGRAMS / "convert.c", tmp_path_factory.mktemp("convert"))


def noise(dtype, shape):
    return (np.random.default_rng(0).random(shape) * 100).astype(dtype)


@pytest.mark.parametrize("dtype", [*DTYPES, "c16", ">i4", ">c8"])
def test_npy_crosses_both_ways(convert, dtype, tmp_path):
    for array in noise(dtype, (2, 3, 4)).T, noise(dtype, 1).reshape(()), noise(dtype, (0, 5)):
        np.save(tmp_path / "a.npy", array)
        printed = run(convert, tmp_path / "a.npy", tmp_path / "b.npy")
        native = array.astype(array.dtype.newbyteorder("="))
        np.testing.assert_array_equal(np.load(tmp_path / "b.npy"), native, strict=True)
        assert printed == f"{lmmc.tensor(native)!r}\n"


def test_safetensors_cross_both_ways(convert, tmp_path):
    arrays = {f'"é\t{dtype}': noise(dtype, (i % 4, 3)) for i, dtype in enumerate(DTYPES)}
    safetensors.numpy.save_file(arrays, tmp_path / "a")
    run(convert, tmp_path / "a", tmp_path / "b")
    np.testing.assert_equal(safetensors.numpy.load_file(tmp_path / "b"), arrays)


def test_c_writes_the_bytes_that_python_does(convert, tmp_path):
    tensors = {"a": lmmc.ones(3, dtype=lmmc.bfloat16), "b": lmmc.arange(5), "c": lmmc.ones(1) > 0}
    lmmc.save(tensors, tmp_path / "a")
    run(convert, tmp_path / "a", tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@pytest.mark.peers
def test_resnet_classifies_a_photograph(tmp_path, torch):
    from sklearn.datasets import load_sample_image
    from transformers import ResNetConfig, ResNetForImageClassification

    resnet, graph, ppm = example("resnet"), tmp_path / "net", tmp_path / "flower.ppm"
    pixels, model = load_sample_image("flower.jpg"), resnet.ResNet()
    model.save(graph)
    assert graph.stat().st_size < 47.2e6 and len(resnet.SIDES) > 1
    ppm.write_bytes(b"P6\n# a comment\n640 427\n255\n" + pixels.tobytes())
    assert len((EXAMPLES / "classify.c").read_text().splitlines()) < 60
    lines = run(build_program(EXAMPLES / "classify.c", tmp_path), graph, ppm).splitlines()

    image = lmmc.tensor(pixels[5:421, 112:528]).permute(2, 0, 1).float().contiguous()
    chances, classes = lmmc.load_graph(graph)(image)
    assert chances.equal(model.logits(image).softmax(-1)[classes])
    labels = [lmmc.load_metadata(graph)[str(i)] for i in classes.tolist()]
    assert lines == [f"{100 * p:5.1f}%  {name}" for p, name in zip(chances, labels, strict=True)]

    sizes = {"depths": [2] * 4, "hidden_sizes": [64, 128, 256, 512], "num_labels": 1000}
    reference = ResNetForImageClassification(ResNetConfig(layer_type="basic", **sizes)).eval()
    stored = safetensors.numpy.load_file(resnet.hf_hub_download(resnet.MODEL, "model.safetensors"))
    for name, tensor in reference.state_dict().items():
        tensor.copy_(torch.from_numpy(stored[name_in_timm(name)]))
    scaled = (image.numpy().T / 255 - resnet.MEAN) / resnet.DEVIATION
    expected = reference(torch.tensor(scaled.T[None]).float()).logits[0].softmax(0).topk(3)
    assert classes.tolist() == expected.indices.tolist()
    np.testing.assert_allclose(chances, expected.values.detach(), 1e-4)


def name_in_timm(name):
    match name.split("."):
        case ["classifier", _, last]:
            return f"fc.{last}"
        case [_, "embedder", _, kind, last]:
            return f"{'conv' if kind == 'convolution' else 'bn'}1.{last}"
        case [_, _, _, stage, _, block, "shortcut", kind, last]:
            return f"layer{int(stage) + 1}.{block}.downsample.{int(kind != 'convolution')}.{last}"
        case [_, _, _, stage, _, block, _, place, kind, last]:
            part = f"{'conv' if kind == 'convolution' else 'bn'}{int(place) + 1}"
            return f"layer{int(stage) + 1}.{block}.{part}.{last}"


@pytest.mark.peers
def test_minilm_embeds_a_sentence(tmp_path, torch):
    from transformers import BertModel

    minilm, graph = example("minilm"), tmp_path / "net"
    model, program = minilm.MiniLM(), build_program(EXAMPLES / "embed.c", tmp_path)
    model.save(graph)
    reference = BertModel.from_pretrained(minilm.MODEL).requires_grad_(False)
    for count, padded in (4, 16), (40, 64):
        tokens = [101, *range(2000, 2000 + count - 2), 102]
        printed = np.array(run(program, graph, *map(str, tokens)).split(), "float32")
        assert printed.tolist() == model(lmmc.tensor(tokens + [0] * (padded - count))).tolist()
        expected = reference(torch.tensor([tokens])).last_hidden_state[0].mean(0)
        np.testing.assert_allclose(printed, expected / expected.norm(), atol=1e-6)
    baseline = run(program, graph, *map(str, tokens), env=os.environ | {"LMMC_ISA": "baseline"})
    np.testing.assert_allclose(np.array(baseline.split(), "float32"), printed, atol=1e-6)


@pytest.mark.peers
def test_quantized_gpt2_decodes_with_a_cache_that_the_graph_keeps(tmp_path):
    class Decoder(example("gpt2").GPT2):
        def attend(self, x, name, cache, position):
            qkv = self.linear(x, f"{name}.c_attn").view(3, self.config["n_head"], 1, -1)
            cache[:, :, position] = qkv[1:]
            visible = lmmc.arange(cache.size(2)) <= position
            heads = F.scaled_dot_product_attention(qkv[0], cache[0], cache[1], visible)
            return self.linear(heads.view(1, -1), f"{name}.c_proj")

        def step(self, token, position):
            x = (
                F.embedding(token, self.weights["wte.weight"])
                + self.weights["wpe.weight"][position]
            )
            for i, cache in enumerate(self.cache):
                x += self.attend(self.norm(x, f"h.{i}.ln_1"), f"h.{i}.attn", cache, position)
                hidden = self.linear(self.norm(x, f"h.{i}.ln_2"), f"h.{i}.mlp.c_fc")
                x += self.linear(F.gelu(hidden, approximate="tanh"), f"h.{i}.mlp.c_proj")
            return self.logits(self.norm(x, "ln_f")).argmax()

    decoder, one = Decoder(format="int8"), lmmc.zeros(1, dtype=lmmc.int64)
    decoder.cache = decoder.new_cache(32).zero_()
    lmmc.save_graph(decoder.step, tmp_path / "net", [(one, one)])
    assert (tmp_path / "net").stat().st_size < 100e6
    prompt = decoder.encode("one, two, three, four,")
    program = build_program(PROGRAMS / "decode.c", tmp_path)
    tokens = list(map(int, run(program, tmp_path / "net", "20", *map(str, prompt)).split()))
    assert "".join(decoder.text_of(tokens)).startswith(" five, six, seven")
    del Decoder.attend  # what remains is the model that test_gpt2.py holds to transformers
    assert tokens == list(decoder.generate(prompt, 20))
