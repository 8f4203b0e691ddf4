"""MLflow's own server, whose page gives a new browser the preferences that suit our runs. `UiServer` serves it."""

from pathlib import Path

from mlflow.server import app
from mlflow.server.fastapi_app import create_fastapi_app
from mlflow.server.handlers import initialize_backend_stores

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_PAGE = Path(str(app.static_folder), "index.html").read_text(encoding="utf-8")

initialize_backend_stores()
app.view_functions["serve"] = lambda: _PAGE.replace("</head>", f"<script>{_SCRIPT}</script></head>")
site = create_fastapi_app(app)
