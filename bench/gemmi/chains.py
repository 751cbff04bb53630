"""Print, as JSON, the protein chains that gemmi finds in each file."""

import json
import sys

import gemmi


def letter(name):
    info = gemmi.find_tabulated_residue(gemmi.Entity.first_mon(name))
    return info.one_letter_code.upper().strip() or "X" if info else "X"


def chains(path):
    structure = gemmi.read_structure(path)
    structure.setup_entities()
    structure.remove_alternative_conformations()
    structure.assign_label_seq_id(force=False)
    for chain in structure[0]:
        polymer = chain.get_polymer()
        if polymer.check_polymer_type() not in (gemmi.PolymerType.PeptideL, gemmi.PolymerType.PeptideD):
            continue
        declared = structure.get_entity_of(polymer).full_sequence
        residues = []
        for n, r in enumerate(polymer, 1):
            if ca := r.find_atom("CA", "*"):
                residues.append({"Position": r.label_seq if declared else n, "Number": str(r.seqid),
                                 "CA": ca.pos.tolist(), "B": ca.b_iso})
        sequence = "".join(letter(name) for name in declared or [r.name for r in polymer])
        yield {"ID": chain.name, "Sequence": sequence, "Residues": residues}


json.dump({path: list(chains(path)) for path in sys.argv[1:]}, sys.stdout)
