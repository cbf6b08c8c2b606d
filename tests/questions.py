"""Questions of our own in the format of text2sql-data, with the prompts that GEO and ADV need."""

import json

VALUES = {
    "city_name": ["salt lake", "boise", "o'fallon"],
    "river_name": ["snake", "red", "green"],
    "state_name": ["utah", "new mexico", "idaho"],
    "capital": ["helena", "salem", "pierre"],
    "topic": ["Old Norse", "Logic", "The Art of Fugue"],
    "instructor": ["Ada", "Grace", "Alan"],
    "department": ["MATH", "MUSIC", "BIO"],
    "number": ["101", "202", "303"],
}
WORDINGS = {
    "geography.json": {
        "city_name": ["how many people in {}", "how large is {}"],
        "river_name": ["how long is {}", "give the length of {}"],
        "state_name": ["where is {}", "which country has {}"],
        "capital": ["what states capital is {}", "{} governs what"],
    },
    "advising.json": {
        "topic": ["Who teaches {} ?", "{} is taught by whom ?"],
        "instructor": ["Does {} give upper-level courses ?", "Is {} advanced ?"],
        "department": ["Name core courses for {} .", "What must I take in {} ?"],
        "number": ["Can undergrads take {} ?", "Is {} open to all ?"],
    },
}


def write_questions(folder):
    """Each wording has a train, a dev and a test question."""
    for name, kinds in WORDINGS.items():
        entries = [
            {
                "sql": [f'SELECT T.{kind.upper()}_FACT FROM T WHERE T.NAME = "{kind}0" ;'],
                "variables": [{"name": f"{kind}0", "example": VALUES[kind][0]}],
                "sentences": [
                    {
                        "text": ("tell me " * extra + wording).format(f"{kind}0"),
                        "variables": {f"{kind}0": value},
                        "question-split": split,
                    }
                    for wording in wordings
                    for extra in range(5)
                    for value, split in zip(VALUES[kind], ("train", "dev", "test"), strict=True)
                ],
            }
            for kind, wordings in kinds.items()
        ]
        (folder / name).write_text(json.dumps(entries))
    return folder
