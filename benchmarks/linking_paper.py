"""The means that *Revisit Systematic Generalization via Meaningful Learning* reports."""

from collections.abc import Sequence

Figures = dict[tuple[str, str], Sequence[float]]

# Sequence accuracy at each level, and then token accuracy.
INDUCTIVE: Figures = {
    ("SCAN", "RNN"): (99.95, 99.85, 99.80, 99.99, 99.89, 99.96),
    ("SCAN", "CNN"): (99.85, 99.52, 97.57, 99.96, 99.76, 98.89),
    ("SCAN", "TFM"): (97.35, 96.86, 96.38, 98.91, 98.90, 98.76),
    ("GEO", "RNN"): (44.95, 43.27, 36.77, 75.71, 75.69, 73.46),
    ("GEO", "CNN"): (69.46, 51.20, 48.58, 87.99, 79.51, 77.40),
    ("GEO", "TFM"): (45.93, 44.59, 36.93, 75.37, 75.11, 68.41),
    ("ADV", "RNN"): (36.18, 35.69, 35.45, 58.61, 59.74, 58.11),
    ("ADV", "CNN"): (45.08, 42.14, 41.37, 57.83, 54.05, 53.66),
    ("ADV", "TFM"): (42.59, 41.28, 38.88, 53.43, 51.51, 49.17),
}
DEDUCTIVE: Figures = {
    ("SCAN", "RNN"): (98.27, 95.39, 99.48, 98.70),
    ("SCAN", "CNN"): (99.96, 96.66, 99.99, 98.59),
    ("SCAN", "TFM"): (91.94, 91.26, 96.90, 96.68),
    ("GEO", "RNN"): (13.61, 7.76, 54.44, 39.71),
    ("GEO", "CNN"): (4.85, 4.04, 41.86, 41.07),
    ("GEO", "TFM"): (36.38, 31.57, 67.02, 65.97),
    ("ADV", "RNN"): (12.84, 12.66, 36.50, 36.42),
    ("ADV", "CNN"): (32.33, 23.58, 43.51, 35.34),
    ("ADV", "TFM"): (47.43, 43.24, 56.82, 53.33),
}

# Sequence and token accuracy on Geography, and then on Advising.
ENTITIES: Figures = {
    ("RNN", "none"): (9.68, 69.81, 6.11, 60.41),
    ("CNN", "none"): (55.91, 78.44, 51.13, 81.74),
    ("TFM", "none"): (49.82, 80.24, 29.67, 78.51),
    ("RNN", "paper"): (15.05, 72.39, 16.06, 71.17),
    ("CNN", "paper"): (60.93, 80.32, 56.02, 84.50),
    ("TFM", "paper"): (54.84, 81.09, 35.08, 84.26),
}

# sacreBLEU on IWSLT 2014 and 2015, without and with vocabulary augmentation.
TRANSLATION = {
    ("LSTM", False): {"en-de": 24.88, "de-en": 32.62, "en-fr": 42.93, "fr-en": 39.36},
    ("LSTM", True): {"en-de": 25.38, "de-en": 33.63, "en-fr": 43.30, "fr-en": 39.83},
    ("Transformer", False): {"en-de": 28.85, "de-en": 37.60, "en-fr": 46.41, "fr-en": 42.61},
    ("Transformer", True): {"en-de": 29.29, "de-en": 38.07, "en-fr": 46.68, "fr-en": 43.15},
    ("Dynamic Conv.", False): {"en-de": 27.28, "de-en": 35.54, "en-fr": 45.32, "fr-en": 41.42},
    ("Dynamic Conv.", True): {"en-de": 27.50, "de-en": 36.00, "en-fr": 45.95, "fr-en": 41.86},
}
