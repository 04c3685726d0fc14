"""Episodes as a Hugging Face dataset, held in memory."""

import pandas as pd
import pyarrow as pa
from datasets import Dataset

from bench.helpers.text import encodable, to_json
from bench.records import Json

# Arguments are JSON text: Arrow would force every tool's into one struct, and alter their values.
_CALL = pa.struct({"name": pa.string(), "arguments": pa.string(), "turn": pa.int64()})


def to_dataset(episodes: pd.DataFrame) -> Dataset:
    calls = [list(map(_with_json_arguments, made)) for made in episodes["calls"]]
    lists = {
        "tags": pa.array(list(episodes["tags"]), pa.list_(pa.string())),
        "calls": pa.array(calls, pa.list_(_CALL)),
    }
    columns = {
        name: lists[name] if name in lists else pa.array(episodes[name]) for name in episodes
    }
    return Dataset(pa.table(columns))


def _with_json_arguments(call: Json) -> Json:
    arguments = encodable(to_json(call["arguments"]))
    return {"name": encodable(call["name"]), "arguments": arguments, "turn": call["turn"]}
