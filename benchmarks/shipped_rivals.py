"""Write the default model's vectors of `semantic.rivals.RIVALS`: python -m benchmarks.shipped_rivals"""

import base64
import json

from mpeg7engine.semantic.files import DEFAULT_MODEL, model_folder
from mpeg7engine.semantic.model import load
from mpeg7engine.semantic.rivals import RIVALS, SHIPPED
from mpeg7engine.semantic.space import compact

if __name__ == "__main__":
    model = load(model_folder(DEFAULT_MODEL))
    vectors = base64.b64encode(compact(model.texts(RIVALS)).tobytes()).decode()
    SHIPPED.write_text(json.dumps({"model": model.identity, "texts": RIVALS, "vectors": vectors}) + "\n")
