"""A plain solved notebook with seaborn and cross-validation, on made-up data, drafted by `new`."""

import subprocess
import sys

import numpy as np

from autograder.kernel.reader import write_notebook
from autograder.notebook import Cell, Notebook

NAME = "rents"
SOURCES = (
    "# What sets a flat's rent?",
    """import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

flats = pd.read_csv("flats.csv")
flats.head()""",
    "## 1. Look at the data\n\nCompute `correlations`, the correlation of each column with rent.",
    """correlations = flats.corr()["rent"].drop("rent")
print(correlations)""",
    "Plot rent against area.",
    """sns.scatterplot(flats, x="area", y="rent")
plt.title("Rent and area")
plt.show()""",
    "## 2. Split\n\nMake `X_train`, `X_test`, `y_train` and `y_test`, with a quarter for testing.",
    """X_train, X_test, y_train, y_test = train_test_split(
    flats.drop(columns="rent"), flats["rent"], test_size=0.25, random_state=3
)""",
    "## 3. Cross-validate\n\nWrite `cv_error(alpha)`: the mean MAE of scaled ridge over 5 folds.",
    """def cv_error(alpha):
    model = make_pipeline(StandardScaler(), Ridge(alpha=alpha))
    scores = cross_val_score(
        model, X_train, y_train, cv=KFold(5), scoring="neg_mean_absolute_error"
    )
    return -scores.mean()""",
    "Compute `errors`, the list of errors for an alpha of 1, 30 and 300.",
    """errors = [cv_error(alpha) for alpha in (1, 30, 300)]
print(errors)""",
    "## 4. Test\n\nFit with an alpha of 1, and compute `test_rmse`.",
    """final = make_pipeline(StandardScaler(), Ridge(alpha=1)).fit(X_train, y_train)
test_rmse = np.sqrt(np.mean((final.predict(X_test) - y_test) ** 2))
print(test_rmse)""",
)


def solved(folder):
    """Writes the notebook and its data, and gives the notebook's path."""
    folder.mkdir(parents=True, exist_ok=True)
    rng = np.random.default_rng(0)
    table = rng.uniform((25, 0, 0.2), (140, 45, 18), (400, 3))
    rent = table @ (42, -11, -70) + rng.normal(2400, 300, 400)
    rows = np.column_stack([table, rent])
    np.savetxt(folder / "flats.csv", rows, "%.1f", ",", header="area,age,km,rent", comments="")
    cells = (Cell(n, "markdown" if n % 2 else "code", text) for n, text in enumerate(SOURCES, 1))
    (path := folder / f"{NAME}.ipynb").write_text(write_notebook(Notebook(tuple(cells))))
    return path


def drafted(course):
    """The assignment's folder."""
    command = [sys.executable, "-m", "autograder", "new", solved(course)]
    subprocess.run(command, cwd=course, check=True, capture_output=True)
    return course / "assignments" / NAME
