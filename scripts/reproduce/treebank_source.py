"""A German source side for an English treebank, machine-translated by T5 (Raffel et al. 2020).

It needs the transformers package, which downloads the model on first use.
"""

from pathlib import Path

from scfg_sampler import read_sentences
from scfg_sampler.storage.outputs import write_lines
from scfg_sampler.text.moses import SideSteps

MODEL = "google-t5/t5-small"
_BATCH = 48


def machine_translation(sentences: list[list[str]], cache: Path) -> list[str]:
    """Tokenised and lowercased, as the corpora are."""
    if not cache.exists():
        write_lines(cache, SideSteps("de", lowercase=True).apply_all(_translate(sentences)))
    return read_sentences(cache)


def _translate(sentences: list[list[str]]) -> list[str]:
    from nltk.tokenize.treebank import TreebankWordDetokenizer
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForSeq2SeqLM.from_pretrained(MODEL)
    join = TreebankWordDetokenizer().detokenize
    prompts = [f"translate English to German: {join(words)}" for words in sentences]
    lengths = [len(ids) for ids in tokenizer(prompts).input_ids]
    order = sorted(range(len(prompts)), key=lengths.__getitem__)
    translations = {}
    for start in range(0, len(order), _BATCH):
        rows = order[start : start + _BATCH]
        batch = tokenizer([prompts[row] for row in rows], padding=True, return_tensors="pt")
        # The limit stops a translation that has begun to repeat itself.
        found = model.generate(**batch, num_beams=1, max_new_tokens=3 * lengths[rows[-1]] // 2)
        texts = tokenizer.batch_decode(found, skip_special_tokens=True)
        translations.update(zip(rows, texts, strict=True))
    return [translations[row] for row in range(len(prompts))]
