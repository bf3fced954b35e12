"""Fast ICA on the token embeddings of two pretrained models."""

from functools import partial

from accuracy import contrast, residual
from harness import Table, state_target, timed
from peers import tuned_sklearn

import icalib

PEER_ITERATIONS = 200
MINILM = "sentence-transformers/all-MiniLM-L6-v2", "embeddings.word_embeddings.weight"
GPT2 = "openai-community/gpt2", "wte.weight"

# The last takes the peer four minutes, so it runs only if --inputs names it.
CASES = {
    "GPT-2, 256 of 50,257 x 768": (GPT2, 256, True),
    "MiniLM, 30,522 x 384": (MINILM, 384, True),
    "GPT-2, all of 50,257 x 768": (GPT2, 768, False),
}


def token_table(model, tensor):
    from huggingface_hub import hf_hub_download
    from safetensors import safe_open

    with safe_open(hf_hub_download(model, "model.safetensors"), "np") as tensors:
        return tensors.get_tensor(tensor)


def fit_to_contrast(setting, x, count, wanted):
    """The default fit or, if that ends lower, the same with five more iterations at a time."""
    limits = {}
    while True:
        ica = icalib.FastICA(count, random_state=0, n_jobs=setting.threads, **limits)
        seconds, sources = timed(lambda ica=ica: ica.fit(x))[0], ica.transform(x)
        if contrast(sources) >= wanted or ica.n_iter_ >= PEER_ITERATIONS:
            return seconds, sources, f"{ica.n_iter_}" + ("" if limits else ", by default")
        limits = {"tol": 0, "max_iter": ica.n_iter_ + 5}


def time_peer(x, count):
    """In float32, the faster whitening gives NaN if the columns are nearly collinear."""
    fit = partial(tuned_sklearn, x, 0, PEER_ITERATIONS, n_components=count)
    try:
        return timed(fit)
    except ValueError:
        return timed(partial(fit, whiten_solver="svd"))


def beside_sklearn(setting):
    columns = ["libica", "scikit-learn", "Ratio", "Iterations", "Contrast"]
    title = f"Embeddings, to the contrast of scikit-learn's {PEER_ITERATIONS} iterations"
    table = Table(title, "Input", *columns, "Residual, ours / theirs")
    for name, (source, count, usual) in CASES.items():
        if not (setting.inputs in name if setting.inputs else usual):
            continue
        x = token_table(*source)
        theirs, peer = time_peer(x, count)
        peer_sources = peer.transform(x)
        wanted = contrast(peer_sources)
        ours, sources, iterations = fit_to_contrast(setting, x, count, wanted)
        residuals = f"{residual(sources):.0e} / {residual(peer_sources):.0e}"
        table.race(name, ours, theirs, iterations, f"{contrast(sources) / wanted:.1%}", residuals)
    table.summarize()
    state_target("10x")
